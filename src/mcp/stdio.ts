import type { Server } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';
import type { Countersign } from '../client/countersign.ts';
import { proxyToolbox } from './proxy-toolbox.ts';
import { purchaseToolbox } from './purchase-toolbox.ts';
import { createServer } from './server.ts';
import type { Upstream } from './upstream.ts';

export function servePurchasing(client: Countersign): void {
  serveStdio(({ era }) => createServer(purchaseToolbox(client), { era }));
}

// These only read. Any other request, now or in a later revision of MCP, is not passed on.
const passedOn = {
  resources: ['resources/list', 'resources/templates/list', 'resources/read'],
  prompts: ['prompts/list', 'prompts/get'],
  completions: ['completion/complete'],
} as const;

/** Serves until either our own client or the other server goes. */
export async function serveProxy(client: Countersign, upstream: Upstream, runInTest: boolean): Promise<void> {
  const toolbox = await proxyToolbox(client, upstream, runInTest);
  const offered = upstream.client.getServerCapabilities() ?? {};
  const features = (Object.keys(passedOn) as (keyof typeof passedOn)[]).filter((feature) => offered[feature]);
  const capabilities = {
    ...Object.fromEntries(features.map((feature) => [feature, {}])),
    tools: { listChanged: true },
  };

  let server: Server | undefined;
  upstream.client.setNotificationHandler('notifications/tools/list_changed', () => server?.sendToolListChanged());
  const serving = serveStdio(({ era }) => {
    server = createServer(toolbox, { era, capabilities });
    for (const method of features.flatMap((feature) => passedOn[feature])) {
      server.setRequestHandler(method, ({ params }, { mcpReq: { signal } }) =>
        upstream.client.request({ method, params }, { signal }),
      );
    }
    return server;
  });
  await new Promise<void>((resolve, reject) => {
    process.stdin.once('end', resolve);
    process.once('SIGTERM', resolve).once('SIGINT', resolve);
    upstream.client.onclose = () => reject(new Error(`The MCP server ${upstream.name} has stopped.`));
  }).finally(() => serving.close());
}
