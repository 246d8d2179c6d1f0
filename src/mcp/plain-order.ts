import {
  CLIENT_CAPABILITIES_META_KEY,
  isJsonContentType,
  PROTOCOL_VERSION_META_KEY,
  SERVER_INFO_META_KEY,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/server';
import type { Context } from 'koa';
import { z } from 'zod';
import { placeOrder } from '../client/purchase-tools.ts';
import { type JsonObject, jsonObject } from '../schemas/common.ts';
import { opensUrls, serverInfo } from './server.ts';
import type { Answer } from './toolbox.ts';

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
  const headersAgree =
    claimed === revision && ctx.get('mcp-method') === 'tools/call' && ctx.get('mcp-name') === placeOrder.name;
  return headersAgree && meta[CLIENT_CAPABILITIES_META_KEY] ? modernMembers : undefined;
}

export interface PlainOrder {
  input: JsonObject;
  /** A current client says so in every request. */
  clientOpensUrls: boolean;
  reply(answer: Answer): void;
}

/**
 * The MCP library builds a server and web streams for each request, at several times the cost of the order itself.
 * So the usual order is read and answered without it. Undefined leaves the request, and any fault in it, to the library.
 */
export function readPlainOrder(ctx: Context, message: unknown): PlainOrder | undefined {
  const request = plainOrder.safeParse(message).data;
  const members = request && isJsonContentType(ctx.get('content-type')) && membersFor(ctx, request.params._meta);
  if (!request || !members) return;
  return {
    input: request.params.arguments,
    clientOpensUrls: opensUrls(request.params._meta?.[CLIENT_CAPABILITIES_META_KEY]),
    reply({ result }) {
      ctx.set('Content-Type', 'application/json');
      ctx.body = JSON.stringify({ jsonrpc: '2.0', id: request.id, result: { ...result, ...members } });
    },
  };
}
