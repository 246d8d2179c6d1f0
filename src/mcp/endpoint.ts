import { randomUUID } from 'node:crypto';
import { type AuthInfo, createMcpHandler, isInitializeRequest } from '@modelcontextprotocol/server';
import type { Context } from 'koa';
import { type Agent, agentById } from '../accounts/store.ts';
import { refuseAddress } from '../accounts/terms.ts';
import type { ModelResult } from '../client/model-results.ts';
import { placeOrder } from '../client/purchase-tools.ts';
import { readJson } from '../http/body.ts';
import { disconnection } from '../http/route.ts';
import type { Caller } from '../kernel/origin.ts';
import { invalidField, Refusal } from '../kernel/refusal.ts';
import { sizes } from '../kernel/sizes.ts';
import type { Services } from '../services.ts';
import { localClient } from './local-client.ts';
import { readPlainOrder } from './plain-order.ts';
import { purchaseToolbox } from './purchase-toolbox.ts';
import { createServer, opensUrls } from './server.ts';
import type { Answer, Toolbox } from './toolbox.ts';

// An older client says only once that it can open URLs. Its session id remembers that, so no node keeps any state.
const urlSessionPrefix = 'opens-urls.';

export type Endpoint = (ctx: Context, caller: Caller) => Promise<Refusal | undefined>;

/** Its first call gives an answer that is already known, so that the gate is not asked, and logged, twice. */
function startingWith(answer: Answer, toolbox: Toolbox): Toolbox {
  const known = [Promise.resolve(answer)];
  return { ...toolbox, call: (...request) => known.pop() ?? toolbox.call(...request) };
}

/** Streamable HTTP, for a caller whose key may have been revoked since the door last checked it. */
export function createEndpoint(services: Services): Endpoint {
  const { config, writer, log } = services;
  const handler = createMcpHandler(
    ({ era, authInfo }) => {
      const { toolbox, clientOpensUrls } = (authInfo as AuthInfo).extra as {
        toolbox: Toolbox;
        clientOpensUrls: boolean;
      };
      return createServer(toolbox, { era, clientOpensUrls });
    },
    // The tools never change, so there is nothing to listen for.
    { maxSubscriptions: 0, onerror: (error) => log.debug({ cause: String(error) }, 'an MCP request was refused') },
  );

  return async (ctx, caller) => {
    const message = await readJson(ctx.req, sizes.jsonBodyBytes);
    if (message instanceof Refusal) return message;
    if (Array.isArray(message)) return invalidField('', 'Send one JSON-RPC message in each request.');
    let toolbox = purchaseToolbox(localClient(services, caller));
    const clientOpensUrls = ctx.get('mcp-session-id').startsWith(urlSessionPrefix);
    const order = readPlainOrder(ctx, message);
    if (order) {
      const answer = (await toolbox.call(placeOrder.name, order.input, {})) as Answer;
      // The writer found the key revoked and did nothing. That calls for a 401, and not for a result.
      const isRevoked = (answer.result.structuredContent as ModelResult).code === 'unauthorized';
      const mustShowUrl = answer.awaiting && (clientOpensUrls || order.clientOpensUrls);
      if (!isRevoked && !mustShowUrl) return void order.reply(answer);
      toolbox = startingWith(answer, toolbox);
    }

    const barred = await writer.preview(caller, async (books) =>
      refuseAddress((await books.one(agentById.of(caller.actor))) as Agent, caller.address),
    );
    if (barred) return barred;
    const headers = ctx.headers as Record<string, string>;
    const request = new Request(`${config.publicUrl}/mcp`, { method: 'POST', headers, signal: disconnection(ctx) });
    const authInfo = { token: '', clientId: caller.actor, scopes: [], extra: { toolbox, clientOpensUrls } };
    ctx.body = await handler.fetch(request, { parsedBody: message, authInfo });
    if (isInitializeRequest(message) && opensUrls(message.params.capabilities)) {
      ctx.set('Mcp-Session-Id', urlSessionPrefix + randomUUID());
    }
  };
}
