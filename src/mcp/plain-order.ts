import {
  CLIENT_CAPABILITIES_META_KEY,
  isJsonContentType,
  PROTOCOL_VERSION_META_KEY,
  SERVER_INFO_META_KEY,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/server';
import type { Context } from 'koa';
import { z } from 'zod';
import type { ModelResult } from '../client/model-results.ts';
import { placeOrder } from '../client/purchase-tools.ts';
import { type JsonObject, jsonObject } from '../schemas/common.ts';
import { opensUrls, serverInfo } from './server.ts';
import type { Answer, Toolbox } from './toolbox.ts';

const modernRevision = '2026-07-28';
const modernMembers = { resultType: 'complete', _meta: { [SERVER_INFO_META_KEY]: serverInfo } };

const plainOrder = z.strictObject({
  jsonrpc: z.literal('2.0'),
  id: z.union([z.int(), z.string()]),
  method: z.literal('tools/call'),
  params: z.strictObject({ name: z.literal(placeOrder.name), arguments: jsonObject, _meta: jsonObject.optional() }),
});

/** What the request's revision adds to a result. Undefined when the request is not a plain one of that revision. */
function membersFor(ctx: Context, meta: JsonObject = {}): object | undefined {
  const revision = ctx.get('mcp-protocol-version');
  const claimed = meta[PROTOCOL_VERSION_META_KEY];
  if (revision !== modernRevision) return !claimed && SUPPORTED_PROTOCOL_VERSIONS.includes(revision) ? {} : undefined;
  const capabilities = meta[CLIENT_CAPABILITIES_META_KEY];
  const headersAgree =
    claimed === revision && ctx.get('mcp-method') === 'tools/call' && ctx.get('mcp-name') === placeOrder.name;
  return headersAgree && capabilities && !opensUrls(capabilities) ? modernMembers : undefined;
}

/**
 * The MCP library builds a server and web streams for each request, at several times the cost of the order itself.
 * So the usual order is answered here, by the same tool. False leaves the request, and any fault in it, to the library.
 */
export async function answerPlainOrder(ctx: Context, message: unknown, toolbox: Toolbox): Promise<boolean> {
  const request = plainOrder.safeParse(message).data;
  const members = request && isJsonContentType(ctx.get('content-type')) && membersFor(ctx, request.params._meta);
  if (!request || !members) return false;
  const { result } = (await toolbox.call(placeOrder.name, request.params.arguments, {})) as Answer;
  // The writer found the key revoked and did nothing. That calls for a 401, and not for a result.
  if ((result.structuredContent as ModelResult).code === 'unauthorized') return false;
  ctx.set('Content-Type', 'application/json');
  ctx.body = JSON.stringify({ jsonrpc: '2.0', id: request.id, result: { ...result, ...members } });
  return true;
}
