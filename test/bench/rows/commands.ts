import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { sendOnce } from '../load/connection.ts';
import { elapsedMs } from '../load/timing.ts';
import type { Options } from '../options.ts';
import { initArguments } from '../product/account.ts';
import { cliPath, Deployment } from '../product/deployment.ts';
import { durationsTable } from '../report/result-tables.ts';
import { runNode } from '../system/command.ts';
import { temporaryFolder } from '../system/folder.ts';
import { temporaryDatabase } from '../system/postgres.ts';
import type { Row } from './row.ts';

export const commandsRow: Row = async function* (options) {
  const durations = new Map<string, number[]>();
  for (let round = 0; round < options.rounds; round++) {
    // A new deployment each round, because many commands cannot be repeated on one.
    for await (const [name, ms] of timeEachCommand(options)) durations.set(name, [...(durations.get(name) ?? []), ms]);
  }
  yield durationsTable('Start-up and commands, on a small account', durations);
};

async function* timeEachCommand({ postgres }: Options): AsyncGenerator<[name: string, ms: number]> {
  const deployment = new Deployment();
  const time = async (name: string, args: string[]): Promise<[string, number]> => [
    `\`${name}\``,
    await elapsedMs(() => deployment.command(...args)),
  ];
  const folder = temporaryFolder();
  await writeFile(join(folder, 'prices.csv'), 'SKU,Name,Price\nKIT-1,Field kit,8.09\n');

  yield ['Node alone, for scale', await elapsedMs(() => runNode(['--eval', ''], {}))];
  yield ['`serve` until ready, first run', await readyMs(deployment)];
  yield await time('init', initArguments);
  yield ['`serve` until ready, later runs', await readyMs(deployment)];
  {
    await using server = await deployment.serve();
    for (const [name, ...rest] of everydayCommands(folder)) yield await time(name, [...name.split(' '), ...rest]);
    yield ['`mcp`, with no input', await mcpMs(deployment, server.url)];
  }
  yield await time('restore', ['restore', join(folder, 'backup.db')]);
  if (postgres) {
    await using database = await temporaryDatabase(postgres);
    yield await time('move-to-postgres', ['move-to-postgres', database.url]);
  }
}

async function readyMs(deployment: Deployment): Promise<number> {
  const start = performance.now();
  await using server = await deployment.serve();
  await sendOnce(server.url, { method: 'GET', path: '/readyz', expect: 200 });
  return performance.now() - start;
}

async function mcpMs(deployment: Deployment, url: string): Promise<number> {
  const { key } = JSON.parse((await deployment.command('agents', 'create', 'Assistant', '--json')).stdout);
  return elapsedMs(() => runNode([cliPath, 'mcp'], { COUNTERSIGN_URL: url, COUNTERSIGN_KEY: key }));
}

/** A command's words, then its arguments. Later ones use what earlier ones made. */
function everydayCommands(folder: string): [string, ...string[]][] {
  const [log, keys] = [join(folder, 'log.jsonl'), join(folder, 'jwks.json')];
  return [
    ['--help'],
    ['login'],
    ['account show'],
    ['people list'],
    ['agents create', 'Buyer'],
    ['keys create', 'Books', '--role', 'auditor'],
    ['catalog import', join(folder, 'prices.csv')],
    ['catalog search', 'kit'],
    ['wallet add', '100', '--reference', 'opening-balance'],
    ['tools list'],
    ['decisions list'],
    ['export log', '--output', log],
    ['export jwks', '--output', keys],
    ['verify', log, '--jwks', keys],
    ['verify --live'],
    ['backup', join(folder, 'backup.db')],
    ['signing-key rotate'],
    ['demo --auto'],
  ];
}
