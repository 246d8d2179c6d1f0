import { agentGateOrders } from '../contenders/agentgate.ts';
import { openBaseline } from '../contenders/baseline.ts';
import { helioOrders } from '../contenders/helio.ts';
import { compare } from '../load/compare.ts';
import type { Options } from '../options.ts';
import { startService } from '../product/service.ts';
import { orders } from '../product/workloads.ts';
import { connectionCount } from '../report/figures.ts';
import { comparisonTable } from '../report/result-tables.ts';
import type { Table } from '../report/table.ts';
import type { Row } from './row.ts';

export const ordersRow: Row = (options) => ordersBesidePeers(options, 64);
export const latencyRow: Row = (options) => ordersBesidePeers(options, 1);

async function* ordersBesidePeers(options: Options, connections: number): AsyncGenerator<Table> {
  const { agentgateUrl, agentgateKey, helioUrl, helioKey } = options;
  await using service = await startService();
  await using baseline = options.baseline ? await openBaseline(options.baseline) : undefined;

  const workloads = [orders(service)];
  if (agentgateUrl && agentgateKey) workloads.push(agentGateOrders(agentgateUrl, agentgateKey));
  if (helioUrl && helioKey) workloads.push(...helioOrders(helioUrl, helioKey));
  if (baseline) workloads.push(baseline);

  const results = await compare(workloads, connections, options);
  yield comparisonTable(`Orders under the threshold, ${connectionCount(connections)}`, results);
}
