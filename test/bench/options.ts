import { Command, InvalidArgumentError } from 'commander';

export interface Options {
  only: string[];
  rounds: number;
  seconds: number;
  history: number[];
  historyDir?: string;
  invoices?: string;
  catalogRows: number;
  waiting: number;
  baseline?: string;
  agentgateUrl?: string;
  agentgateKey?: string;
  helioUrl?: string;
  helioKey?: string;
  postgres?: string;
}

export function parseOptions(rowNames: string[], headlineNames: string[]): Options {
  const command = new Command('npm run bench --')
    .description('Measures the built service over real HTTP and prints Markdown tables. See docs/benchmarks.md.')
    .option('--only <rows>', `comma-separated, from: ${rowNames.join(', ')}`, listOf(oneOf(rowNames)), headlineNames)
    .option('--rounds <count>', 'turns that each contender takes, after one to warm up', count, 5)
    .option('--seconds <seconds>', 'the length of a turn', positive, 2)
    .option('--history <sizes>', 'comma-separated counts of stored orders and decisions', listOf(count), [100_000])
    .option('--history-dir <folder>', 'keep seeded histories here, and reuse those that are there')
    .option('--invoices <file>', 'real invoice lines to fill baskets with, as CSV in the Online Retail layout')
    .option('--catalog-rows <count>', 'rows in the imported price list', count, 100_000)
    .option('--waiting <count>', 'agents that are waiting while one is woken', count, 1000)
    .option('--baseline <url or path>', 'a running baseline, or a script to run as `node SCRIPT PORT DATABASE_FILE`')
    .option('--agentgate-url <url>', 'a running AgentGate')
    .option('--agentgate-key <key>', 'its API key')
    .option('--helio-url <url>', "a running Helio's SDK sideband")
    .option('--helio-key <key>', 'its adapter token')
    .option('--postgres <url>', 'a PostgreSQL server on which this user may create and drop databases')
    .parse();

  const options = command.opts<Options>();
  for (const peer of ['agentgate', 'helio'] as const) {
    if (Boolean(options[`${peer}Url`]) !== Boolean(options[`${peer}Key`])) {
      command.error(`error: give --${peer}-url and --${peer}-key together`);
    }
  }
  if (options.only.includes('postgres') && !options.postgres) command.error('error: the postgres row needs --postgres');
  return options;
}

function listOf<Item>(parse: (text: string) => Item): (text: string) => Item[] {
  return (text) => text.split(',').map(parse);
}

function oneOf(names: string[]): (text: string) => string {
  return (text) => {
    if (!names.includes(text)) throw new InvalidArgumentError(`Choose from ${names.join(', ')}.`);
    return text;
  };
}

function positive(text: string): number {
  const value = Number(text);
  if (!Number.isFinite(value) || value <= 0) throw new InvalidArgumentError('Give a number above zero.');
  return value;
}

function count(text: string): number {
  const value = positive(text);
  if (!Number.isInteger(value)) throw new InvalidArgumentError('Give a whole number.');
  return value;
}
