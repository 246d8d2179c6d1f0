import assert from 'node:assert/strict';
import type { Connection, Reply } from '../load/connection.ts';
import type { Workload } from '../load/drive.ts';
import { largeParams, smallParams } from './purchase.ts';

interface Evaluation {
  evaluation_id: string;
  decision: string;
  approval: { resolve_path: string };
  limits?: { budgets?: unknown[] };
}

// Helio is fastest when it keeps no running total, and closest to Countersign's work when it does, so both are measured.
const setUps = [
  { name: 'Helio, threshold only', tool: 'buy', budgeted: false },
  { name: 'Helio, with a daily budget', tool: 'buy_within_budget', budgeted: true },
];
type SetUp = (typeof setUps)[number];

export function helioOrders(url: string, key: string): Workload[] {
  return setUps.map((setUp) => ({
    name: setUp.name,
    urls: [url],
    async run(connection) {
      const evaluation = await evaluate(connection, key, setUp, smallParams());
      assert.equal(evaluation.decision, 'allow');
      await audit(connection, key, evaluation);
    },
  }));
}

export function helioLoops(url: string, key: string): Workload[] {
  return setUps.map((setUp) => ({
    name: setUp.name,
    urls: [url],
    async run(connection) {
      const evaluation = await evaluate(connection, key, setUp, largeParams());
      assert.equal(evaluation.decision, 'require_approval');
      const json = { resolution: 'approved', resolved_by: 'owner' };
      await connection.send({ method: 'POST', path: evaluation.approval.resolve_path, key, json, expect: 200 });
      await audit(connection, key, evaluation);
    },
  }));
}

async function evaluate(connection: Connection, key: string, setUp: SetUp, params: object): Promise<Evaluation> {
  const json = { tool: { name: setUp.tool }, arguments: params };
  const reply = await connection.send({ method: 'POST', path: '/evaluate', key, json, expect: 200 });
  const evaluation: Evaluation = reply.json();
  assert.equal(Boolean(evaluation.limits?.budgets), setUp.budgeted, 'Set Helio up as docs/benchmarks.md describes.');
  return evaluation;
}

// Helio records nothing about an allowed call until this second request.
function audit(connection: Connection, key: string, { evaluation_id }: Evaluation): Promise<Reply> {
  const json = { evaluation_id, status: 'success' };
  return connection.send({ method: 'POST', path: '/audit', key, json, expect: 201 });
}
