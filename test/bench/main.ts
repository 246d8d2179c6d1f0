import { availableParallelism, cpus, loadavg, totalmem, type } from 'node:os';
import { type Options, parseOptions } from './options.ts';
import { figure } from './report/figures.ts';
import { toMarkdown } from './report/table.ts';
import { basketsRow } from './rows/baskets.ts';
import { loopsRow } from './rows/loops.ts';
import { memoryRow } from './rows/memory.ts';
import { latencyRow, ordersRow } from './rows/orders.ts';
import { postgresRow } from './rows/postgres.ts';
import type { Row } from './rows/row.ts';
import { wakeRow } from './rows/wake.ts';

const rows: Record<string, Row> = {
  orders: ordersRow,
  latency: latencyRow,
  loops: loopsRow,
  memory: memoryRow,
  baskets: basketsRow,
  wake: wakeRow,
  postgres: postgresRow,
};
const headline = ['orders', 'latency', 'loops', 'memory'];

function describeRun({ rounds, seconds }: Options): string {
  const hardware = `${availableParallelism()} cores (${cpus()[0]?.model}), ${figure(totalmem() / 2 ** 30)} GiB`;
  const load = `load average ${loadavg()[0]?.toFixed(1)} at the start`;
  return `${hardware}, ${type()}, Node ${process.version}; ${load}. Medians of ${rounds} rounds of ${seconds} s.\n`;
}

const options = parseOptions(Object.keys(rows), headline);

// Dying of the signal would skip the exit handlers that stop servers and delete their folders.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

console.log(describeRun(options));
for (const name of options.only) {
  const start = performance.now();
  try {
    for await (const table of (rows[name] as Row)(options)) console.log(toMarkdown(table));
    console.error(`(${name} took ${figure((performance.now() - start) / 1000)} s)\n`);
  } catch (error) {
    console.error(`The ${name} row failed:`, error);
    process.exitCode = 1;
  }
}
