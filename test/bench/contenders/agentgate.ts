import assert from 'node:assert/strict';
import type { Connection } from '../load/connection.ts';
import type { Workload } from '../load/drive.ts';
import { largeParams, smallParams } from './purchase.ts';

export function agentGateOrders(url: string, key: string): Workload {
  return {
    name: 'AgentGate',
    urls: [url],
    async run(connection) {
      assert.equal((await ask(connection, key, smallParams())).status, 'approved');
    },
  };
}

export function agentGateLoops(url: string, key: string): Workload {
  return {
    name: 'AgentGate',
    urls: [url],
    async run(connection) {
      const request = await ask(connection, key, largeParams());
      assert.equal(request.status, 'pending');
      const path = `/api/requests/${request.id}`;
      const json = { decision: 'approved', decidedBy: 'owner' };
      await connection.send({ method: 'POST', path: `${path}/decide`, key, json, expect: 200 });
      const decided = await connection.send({ method: 'GET', path, key, expect: 200 });
      assert.equal(decided.json().status, 'approved');
    },
  };
}

async function ask(connection: Connection, key: string, params: object): Promise<{ id: string; status: string }> {
  const json = { action: 'buy', params };
  return (await connection.send({ method: 'POST', path: '/api/requests', key, json, expect: 201 })).json();
}
