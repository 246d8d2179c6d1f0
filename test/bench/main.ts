import { availableParallelism, cpus, loadavg, totalmem, type } from 'node:os';
import { type Options, parseOptions } from './options.ts';
import { figure } from './report/figures.ts';
import { toMarkdown } from './report/table.ts';
import type { Row } from './rows/row.ts';

// Only the rows that run are loaded, which keeps the load generator's heap small.
const rows: Record<string, () => Promise<Row>> = {
  orders: async () => (await import('./rows/orders.ts')).ordersRow,
  latency: async () => (await import('./rows/orders.ts')).latencyRow,
  loops: async () => (await import('./rows/loops.ts')).loopsRow,
  memory: async () => (await import('./rows/memory.ts')).memoryRow,
  accounts: async () => (await import('./rows/accounts.ts')).accountsRow,
  baskets: async () => (await import('./rows/baskets.ts')).basketsRow,
  mail: async () => (await import('./rows/mail.ts')).mailRow,
  wake: async () => (await import('./rows/wake.ts')).wakeRow,
  postgres: async () => (await import('./rows/postgres.ts')).postgresRow,
  catalog: async () => (await import('./rows/catalog.ts')).catalogRow,
  clients: async () => (await import('./rows/clients.ts')).clientsRow,
  commands: async () => (await import('./rows/commands.ts')).commandsRow,
  seed: async () => (await import('./rows/seed.ts')).seedRow,
  history: async () => (await import('./rows/history.ts')).historyRow,
  decisions: async () => (await import('./rows/decisions.ts')).decisionsRow,
  audit: async () => (await import('./rows/audit.ts')).auditRow,
  console: async () => (await import('./rows/console.ts')).consoleRow,
};
const headline = ['orders', 'latency', 'loops', 'memory'];

function describeRun({ rounds, seconds }: Options): string {
  const hardware = `${availableParallelism()} cores (${cpus()[0]?.model}), ${figure(totalmem() / 2 ** 30)} GiB`;
  const load = `load average ${loadavg()[0]?.toFixed(1)} at the start`;
  return `${hardware}, ${type()}, Node ${process.version}; ${load}. Rounds: ${rounds} of ${seconds} s.\n`;
}

const options = parseOptions(Object.keys(rows), headline);

// Dying of the signal would skip the exit handlers that stop servers and delete their folders.
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => process.exit(1));

console.log(describeRun(options));
for (const name of options.only) {
  const start = performance.now();
  try {
    const row = (await rows[name]?.()) as Row;
    for await (const table of row(options)) console.log(toMarkdown(table));
    console.error(`(${name} took ${figure((performance.now() - start) / 1000)} s)\n`);
  } catch (error) {
    console.error(`The ${name} row failed:`, error);
    process.exitCode = 1;
  }
}
