import assert from 'node:assert/strict';
import { compare } from '../load/compare.ts';
import { startService } from '../product/service.ts';
import { loops, orders } from '../product/workloads.ts';
import { connectionCount } from '../report/figures.ts';
import { comparisonTable } from '../report/result-tables.ts';
import { temporaryDatabase } from '../system/postgres.ts';
import type { Row } from './row.ts';

const cases = [
  { work: 'Orders', workload: orders, connections: 64 },
  { work: 'Orders', workload: orders, connections: 1 },
  { work: 'Approval loops', workload: loops, connections: 64 },
];

export const postgresRow: Row = async function* (options) {
  assert(options.postgres);
  await using sqlite = await startService();
  await using loneDatabase = await temporaryDatabase(options.postgres);
  await using lone = await startService({ COUNTERSIGN_DATABASE_URL: loneDatabase.url });
  await using sharedDatabase = await temporaryDatabase(options.postgres);
  await using first = await startService({ COUNTERSIGN_DATABASE_URL: sharedDatabase.url });
  await using second = await first.deployment.serve();

  for (const { work, workload, connections } of cases) {
    const workloads = [workload(sqlite, 'SQLite'), workload(lone, 'PostgreSQL, one node')];
    if (connections > 1) workloads.push({ ...workload(first, 'PostgreSQL, two nodes'), urls: [first.url, second.url] });
    const results = await compare(workloads, connections, options);
    yield comparisonTable(`${work} by database, one account, ${connectionCount(connections)}`, results);
  }
};
