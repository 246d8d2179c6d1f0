import assert from 'node:assert/strict';
import { randomInt } from 'node:crypto';
import { Connection } from '../load/connection.ts';
import { median, percentile } from '../load/statistics.ts';
import { type Service, startService } from '../product/service.ts';
import { approveAsHost, askForAction } from '../product/workloads.ts';
import { exact, figure } from '../report/figures.ts';
import type { Row } from './row.ts';

const decisionsPerRound = 40;

export const wakeRow: Row = async function* (options) {
  await using service = await startService();
  const delaysMs = await wakeDelaysMs(service, options.waiting, options.rounds * decisionsPerRound);
  yield {
    title: 'From sending a decision to the waiting agent having it',
    columns: ['', 'Median ms', 'p99 ms'],
    rows: [[`${exact(options.waiting)} waiting`, figure(median(delaysMs)), figure(percentile(delaysMs, 0.99))]],
  };
};

async function wakeDelaysMs(service: Service, waiting: number, decisions: number): Promise<number[]> {
  await using control = new Connection(service.url);
  const waiters: Waiter[] = [];
  const addWaiter = async () => {
    const { approvalId } = await askForAction(control, service.account);
    waiters.push(startWaiting(service, approvalId));
  };

  const delaysMs: number[] = [];
  try {
    // One spare, so that the newest, whose poll may still be on its way, is never the one decided.
    while (waiters.length <= waiting) await addWaiter();
    while (delaysMs.length < decisions) {
      const [waiter] = waiters.splice(randomInt(waiting), 1) as [Waiter];
      await using _connection = waiter.connection;
      const sentAt = performance.now();
      await approveAsHost(control, service.account, waiter.approvalId);
      delaysMs.push((await waiter.wokeAt) - sentAt);
      await addWaiter();
    }
  } finally {
    await Promise.all(waiters.map(({ connection }) => connection[Symbol.asyncDispose]()));
  }
  return delaysMs;
}

interface Waiter {
  approvalId: string;
  connection: Connection;
  wokeAt: Promise<number>;
}

function startWaiting({ url, account }: Service, approvalId: string): Waiter {
  const connection = new Connection(url);
  const path = `/v1/approvals/${approvalId}?wait=50`;

  async function wait(): Promise<number> {
    let status = 'pending';
    while (status === 'pending') {
      ({ status } = (await connection.send({ method: 'GET', path, key: account.agentKey, expect: 200 })).json());
    }
    assert.equal(status, 'approved');
    return performance.now();
  }

  const wokeAt = wait();
  // Those still waiting at the end are cut off. One that fails earlier is reported when it is awaited.
  wokeAt.catch(() => {});
  return { approvalId, connection, wokeAt };
}
