import { createReadStream, readFileSync, statSync } from 'node:fs';
import type { Command } from 'commander';
import type { LiveReport } from '../../decisions/live/verify-live.ts';
import { plural, visibleText } from '../../kernel/visible-text.ts';
import { Fault } from '../../proof/checkpoints.ts';
import { verifyExport } from '../../proof/verify-export.ts';
import { type Jwks, publicKeysOf } from '../../proof/verify-token.ts';
import { examples, fields, print } from '../output.ts';
import { progress } from '../progress.ts';
import { collect } from '../typed-options.ts';

// An auditor's machine has no database, so all that needs one is imported only for --live.

interface Options {
  jwks?: string;
  since?: string[];
  live?: boolean;
  account?: string;
  json?: boolean;
}

const largestSmallFile = 1024 * 1024;

function readSmallFile<Value>(path: string, expected: string, read: (text: string) => Value): Value {
  const isSmall = statSync(path).size <= largestSmallFile;
  const text = isSmall ? readFileSync(path, 'utf8').trim() : '';
  try {
    return read(text);
  } catch (cause) {
    throw new Error(`${path} is not ${expected}.`, { cause });
  }
}

function readJwks(path: string): Jwks {
  return readSmallFile(path, 'a set of public keys, as /.well-known/jwks.json gives', (text) => {
    const jwks = JSON.parse(text);
    publicKeysOf(jwks);
    return jwks;
  });
}

/** As the API gives it, or bare and perhaps wrapped, as it is copied from a mail. */
function readCheckpoint(path: string): string {
  const expected = 'a checkpoint. Give a JWT, the reply of /v1/audit/checkpoint, or the last line of an export';
  return readSmallFile(path, expected, (text) => {
    const token = (text.startsWith('{') ? JSON.parse(text).checkpoint : text).replace(/\s/g, '');
    if (!/^[\w-]+\.[\w-]+\.[\w-]+$/.test(token)) throw new Error('It is not a JWT.');
    return token;
  });
}

function sinceWords({ length }: string[]): string {
  return length > 0
    ? `It extends ${plural(length, 'earlier checkpoint')}.`
    : 'To rule out a rewrite by the operator, add --since with a checkpoint that you kept.';
}

async function verifyFile(file: string, jwks: Jwks, since: string[], options: Options): Promise<void> {
  const { size: totalBytes } = statSync(file);
  const shown = progress('Verifying', 'bytes');
  const onProgress = (_events: number, bytes: number): void => shown.update(bytes, totalBytes);
  try {
    const checkpoint = await verifyExport(createReadStream(file), { jwks, since, onProgress }).finally(shown.finish);
    const { accountId, size, rootHash, signedAt } = checkpoint;
    const facts = fields({ Account: accountId, 'Root hash': rootHash, 'Signed at': signedAt });
    print(
      options,
      { ok: true, ...checkpoint },
      () => `Verified ${plural(size, 'event')}. ${sinceWords(since)}\n\n${facts}`,
    );
  } catch (error) {
    if (error instanceof Fault && options.json) print(options, { ok: false, faults: [error.message] }, String);
    throw error;
  }
}

async function verifyDatabase(since: string[], options: Options): Promise<void> {
  const { withServices } = await import('../context.ts');
  const { chooseAccount } = await import('../choose.ts');
  const { accounts } = await import('../../accounts/store.ts');
  const { verifyLive } = await import('../../decisions/live/verify-live.ts');
  const reports = await withServices(async (services) => {
    const { db } = services;
    const all = await db.rows(accounts, (query) => query.orderBy('id'));
    // A checkpoint is of one account.
    const isOneWanted = options.account !== undefined || since.length > 0 || all.length === 0;
    const reports: (LiveReport & { name: string })[] = [];
    for (const { id, name } of isOneWanted ? [await chooseAccount(db, options.account)] : all) {
      const shown = progress(`Verifying ${id}`);
      reports.push({
        name,
        ...(await verifyLive(services, id, { since, onProgress: shown.update }).finally(shown.finish)),
      });
    }
    return reports;
  });
  const faultCount = reports.reduce((sum, report) => sum + report.faultCount, 0);
  const lines = reports.flatMap(({ name, accountId, size, faults, faultCount }) => [
    `${name} (${accountId}): ${plural(size, 'event')}, ${faultCount === 0 ? 'no fault' : plural(faultCount, 'fault')}.`,
    ...faults.map((fault) => `  ${fault}`),
  ]);
  if (faultCount === 0) lines.push(`The log, the records and the ledger agree. ${sinceWords(since)}`);
  print(options, { ok: faultCount === 0, accounts: reports }, () => lines.map(visibleText).join('\n'));
  if (faultCount > 0) process.exitCode = 1;
}

function verify(file: string | undefined, options: Options): Promise<void> {
  const since = (options.since ?? []).map(readCheckpoint);
  if (options.live && file === undefined && options.jwks === undefined) return verifyDatabase(since, options);
  if (!options.live && file !== undefined && options.jwks !== undefined) {
    return verifyFile(file, readJwks(options.jwks), since, options);
  }
  throw new Error('Give an export with --jwks FILE, or --live with neither.');
}

export function define(command: Command): void {
  command
    .description('Checks an audit export offline, or the live database. It exits with 1 on any fault.')
    .argument('[file]', 'from /v1/audit/export or "countersign export log"')
    .option('--jwks <file>', 'the public keys, from /.well-known/jwks.json or "countersign export jwks"')
    .option('--since <file>', 'a checkpoint kept from before, which the log must extend; repeat it for more', collect)
    .option('--live', 'check the log, records, signatures and ledger in the database; the server may keep running')
    .option('--account <id or name>', 'with --live, check this account only')
    .option('--json', 'print JSON')
    .action(verify);
  examples(command, 'verify audit-log.jsonl --jwks jwks.json --since checkpoint.jwt', 'verify --live');
}
