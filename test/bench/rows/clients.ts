import assert from 'node:assert/strict';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { Countersign } from '../../../src/client/index.ts';
import { smallOrder } from '../contenders/purchase.ts';
import { compare } from '../load/compare.ts';
import type { Workload } from '../load/drive.ts';
import { type Service, startService } from '../product/service.ts';
import { orders } from '../product/workloads.ts';
import { connectionCount } from '../report/figures.ts';
import { comparisonTable } from '../report/result-tables.ts';
import type { Row } from './row.ts';

export const clientsRow: Row = async function* (options) {
  await using service = await startService();
  await using plain = await mcpClientOrders(service, 'MCP client', {});
  await using eliciting = await mcpClientOrders(service, 'MCP client that can open URLs', { elicitation: { url: {} } });
  const workloads = [orders(service, 'Raw HTTP'), sdkOrders(service), rawMcpOrders(service), plain, eliciting];

  for (const connections of [1, 64]) {
    const results = await compare(workloads, connections, options);
    yield comparisonTable(`Orders by each way in, ${connectionCount(connections)}`, results);
  }
};

// The SDK and the MCP client open sockets of their own, so they leave the generator's connection unused.
function sdkOrders({ url, account }: Service): Workload {
  const client = new Countersign({ url, key: account.agentKey, retries: 0 });
  return {
    name: 'SDK',
    urls: [url],
    run: async () => assert.equal((await client.orders.create(smallOrder())).replayed, false),
  };
}

async function mcpClientOrders(
  { url, account }: Service,
  name: string,
  capabilities: object,
): Promise<Workload & AsyncDisposable> {
  const client = new Client({ name: 'bench', version: '1' }, { capabilities, versionNegotiation: { mode: 'auto' } });
  const requestInit = { headers: { authorization: `Bearer ${account.agentKey}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL('/mcp', url), { requestInit }));
  return {
    name,
    urls: [url],
    run: async () => assertPlaced(await client.callTool({ name: 'place_order', arguments: smallOrder() })),
    [Symbol.asyncDispose]: () => client.close(),
  };
}

function rawMcpOrders({ url, account }: Service): Workload {
  const headers = { accept: 'application/json, text/event-stream', 'mcp-protocol-version': '2025-11-25' };
  return {
    name: 'MCP over raw HTTP',
    urls: [url],
    async run(connection) {
      const params = { name: 'place_order', arguments: smallOrder() };
      const json = { jsonrpc: '2.0', id: 1, method: 'tools/call', params };
      const reply = await connection.send({
        method: 'POST',
        path: '/mcp',
        key: account.agentKey,
        headers,
        json,
        expect: 200,
      });
      assertPlaced(reply.json().result);
    },
  };
}

// MCP answers 200 to a refusal too.
function assertPlaced({ structuredContent }: { structuredContent?: any }): void {
  assert.equal(structuredContent.status, 'placed');
  assert.equal(structuredContent.replayed, false);
}
