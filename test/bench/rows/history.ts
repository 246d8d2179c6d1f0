import { serveHistory } from '../history/history.ts';
import { compare } from '../load/compare.ts';
import { startService } from '../product/service.ts';
import { orders } from '../product/workloads.ts';
import { connectionCount, exact } from '../report/figures.ts';
import { comparisonTable } from '../report/result-tables.ts';
import type { Row } from './row.ts';

export const historyRow: Row = async function* (options) {
  for (const size of options.history) {
    await using seeded = await serveHistory(options, size);
    await using fresh = await startService();
    const workloads = [orders(fresh, 'New agent'), orders(seeded, `After ${exact(size)} orders`)];

    // One connection goes first because it adds the fewest orders to the agent that is meant to be new.
    for (const connections of [1, 64]) {
      const results = await compare(workloads, connections, options);
      yield comparisonTable(`Orders after a long history, ${connectionCount(connections)}`, results);
    }
  }
};
