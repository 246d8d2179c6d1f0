import assert from 'node:assert/strict';
import { largeParams, smallOrder } from '../contenders/purchase.ts';
import type { Connection, Reply } from '../load/connection.ts';
import type { Workload } from '../load/drive.ts';
import { type Account, buyTool } from './account.ts';
import type { Service } from './service.ts';

export function orders({ url, account }: Service, name = 'Countersign'): Workload {
  return { name, urls: [url], run: (connection) => placeOrder(connection, account, smallOrder()) };
}

/** The agent asks, the host's button approves, and the agent gets its one go-ahead. */
export function loops({ url, account }: Service, name = 'Countersign'): Workload {
  return {
    name,
    urls: [url],
    async run(connection) {
      const action = await askForAction(connection, account);
      await approveAsHost(connection, account, action.approvalId);
      const goAhead = await sendAction(connection, account, action, 201);
      assert.equal(goAhead.json().proceed, true);
    },
  };
}

// A replay is 200, so 201 means that an order was written.
export function placeOrder(connection: Connection, account: Account, order: object): Promise<Reply> {
  return connection.send({ method: 'POST', path: '/v1/orders', key: account.agentKey, json: order, expect: 201 });
}

export async function askForOrder(connection: Connection, account: Account, order: object): Promise<string> {
  const key = account.agentKey;
  return approvalIdIn(await connection.send({ method: 'POST', path: '/v1/orders', key, json: order, expect: 403 }));
}

/** Returns the request that will resume the action. */
export async function askForAction(connection: Connection, account: Account): Promise<{ approvalId: string }> {
  const params = largeParams();
  const action = { reference: params.reference, tool: buyTool, params, conversationId: account.conversationId };
  return { ...action, approvalId: approvalIdIn(await sendAction(connection, account, action, 403)) };
}

export function approveAsHost(connection: Connection, account: Account, approvalId: string): Promise<Reply> {
  const path = `/v1/approvals/${approvalId}/decision`;
  return connection.send({ method: 'POST', path, key: account.hostKey, json: { decision: 'approve' }, expect: 200 });
}

function sendAction(connection: Connection, account: Account, json: object, expect: number): Promise<Reply> {
  return connection.send({ method: 'POST', path: '/v1/actions', key: account.agentKey, json, expect });
}

function approvalIdIn(refusal: Reply): string {
  const { code, approvalId } = refusal.json();
  assert.equal(code, 'approval_required');
  return approvalId;
}
