import assert from 'node:assert/strict';
import { writeFileSync } from 'node:fs';
import { open, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { serveHistory } from '../history/history.ts';
import { compare } from '../load/compare.ts';
import { Connection, sendOnce } from '../load/connection.ts';
import type { Options } from '../options.ts';
import type { Service } from '../product/service.ts';
import { orders } from '../product/workloads.ts';
import { connectionCount, exact, figure, megabytes } from '../report/figures.ts';
import { comparisonTable } from '../report/result-tables.ts';
import type { Table } from '../report/table.ts';
import { temporaryFolder } from '../system/folder.ts';
import type { Row } from './row.ts';

const logPath = '/v1/audit/export';
const sheets = { Decisions: '/v1/decisions/export', Orders: '/v1/orders/export', Ledger: '/v1/wallet/entries/export' };

export const auditRow: Row = async function* (options) {
  for (const size of options.history) {
    const rows = await exportAndVerifyLog(options, size);
    for (const [name, path] of Object.entries(sheets)) rows.push(await exportSheet(options, size, name, path));
    yield {
      title: `Export and verification, ${exact(size)} decision records`,
      columns: ['', 'Events or rows', 'Seconds', 'Per second', 'Peak resident MB'],
      rows,
    };
    yield* ordersDuringExport(options, size);
  }
};

// Each export gets a server of its own, so that the peak memory is that export's.
async function exportAndVerifyLog(options: Options, size: number): Promise<string[][]> {
  await using service = await serveHistory(options, size);
  const folder = temporaryFolder();
  const [logFile, keysFile] = [join(folder, 'log.jsonl'), join(folder, 'jwks.json')];

  await using file = await open(logFile, 'w');
  const { records: events, seconds } = await download(service, logPath, (chunk) => writeFileSync(file.fd, chunk));
  const keys = await sendOnce(service.url, { method: 'GET', path: '/.well-known/jwks.json', expect: 200 });
  await writeFile(keysFile, keys.text());

  const start = performance.now();
  const verified = await service.deployment.command('verify', logFile, '--jwks', keysFile, '--json');
  const verifySeconds = (performance.now() - start) / 1000;
  assert.equal(JSON.parse(verified.stdout).size, events);
  await rm(logFile);

  return [
    rateCells('Audit log export', events, seconds, service.peakBytes()),
    rateCells('`countersign verify`', events, verifySeconds, verified.peakBytes),
  ];
}

async function exportSheet(options: Options, size: number, name: string, path: string): Promise<string[]> {
  await using service = await serveHistory(options, size);
  const { records, seconds } = await download(service, `${path}?format=csv`);
  assert(records >= size, `${path} gave ${records} rows of at least ${size}.`);
  return rateCells(`${name} as CSV`, records, seconds, service.peakBytes());
}

function rateCells(name: string, count: number, seconds: number, peakBytes: number | undefined): string[] {
  return [name, exact(count), figure(seconds), figure(count / seconds), megabytes(peakBytes)];
}

async function download(
  { url, account }: Service,
  path: string,
  keep?: (chunk: Buffer) => void,
): Promise<{ records: number; seconds: number }> {
  await using connection = new Connection(url);
  let lines = 0;
  const start = performance.now();
  await connection.send({ method: 'GET', path, key: account.adminKey, expect: 200 }, (chunk) => {
    for (let at = chunk.indexOf(0x0a); at >= 0; at = chunk.indexOf(0x0a, at + 1)) lines++;
    keep?.(chunk);
  });
  // One line is a sheet's header, or the log's checkpoint.
  return { records: lines - 1, seconds: (performance.now() - start) / 1000 };
}

async function* ordersDuringExport(options: Options, size: number): AsyncGenerator<Table> {
  await using service = await serveHistory(options, size);
  const during = {
    ...orders(service, 'During an export'),
    alongside: (seconds: number) => exportFor(service, seconds),
  };
  for (const connections of [1, 64]) {
    const results = await compare([orders(service, 'Alone'), during], connections, options);
    yield comparisonTable(
      `Orders while the log of ${exact(size)} records is exported, ${connectionCount(connections)}`,
      results,
    );
  }
}

/** Downloads the log, again if it is short, and hangs up when the time is over. */
async function exportFor({ url, account }: Service, seconds: number): Promise<void> {
  await using connection = new Connection(url);
  let bytes = 0;
  async function downloadUntilCutOff(): Promise<never> {
    for (;;) {
      await connection.send({ method: 'GET', path: logPath, key: account.adminKey, expect: 200 }, (chunk) => {
        bytes += chunk.length;
      });
    }
  }
  await Promise.race([downloadUntilCutOff(), setTimeout(seconds * 1000)]);
  assert(bytes > 0, 'The export sent nothing while the orders were placed.');
}
