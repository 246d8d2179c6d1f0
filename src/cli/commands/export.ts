import { createWriteStream } from 'node:fs';
import { resolve } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { type Command, Option } from 'commander';
import { signedCheckpoint } from '../../audit/checkpoint.ts';
import { exportLog } from '../../audit/export-log.ts';
import { incompleteMark } from '../../audit/send-export.ts';
import { writeWhole } from '../../backup/write-whole.ts';
import { exportRecords, type RecordKind } from '../../decisions/exports.ts';
import { validate } from '../../kernel/validate.ts';
import { exportFormat, exportQuery } from '../../schemas/decisions.ts';
import { type AccountOptions, accountOptions, withAccount } from '../account-scope.ts';
import { accepted, withServices } from '../context.ts';
import { type FilterOptions, filterNames, filterOptions, typedFilters } from '../decision-filters.ts';
import { examples, print } from '../output.ts';
import { progress } from '../progress.ts';

type Options = AccountOptions & { output?: string };

async function deliver(chunks: AsyncIterable<string> | string[], options: Options): Promise<void> {
  if (options.output === undefined) {
    return pipeline(chunks, process.stdout, { end: false }).catch((error: NodeJS.ErrnoException) => {
      // The reader, such as head, has had enough.
      if (error.code === 'EPIPE') return;
      process.stdout.write(incompleteMark);
      throw error;
    });
  }
  const path = resolve(options.output);
  const shown = progress('Exporting', 'bytes');
  let bytes = 0;
  async function* counted(): AsyncGenerator<string> {
    for await (const chunk of chunks) {
      bytes += Buffer.byteLength(chunk);
      shown.update(bytes);
      yield chunk;
    }
  }
  await writeWhole(path, (draft) => pipeline(counted, createWriteStream(draft))).finally(shown.finish);
  print(options, { path, bytes }, () => `Wrote ${path}`);
}

function records(kind: RecordKind, options: Options & FilterOptions & { format?: string }): Promise<void> {
  const isJsonWanted = options.output === undefined ? options.json : options.output.endsWith('.jsonl');
  const format = options.format ?? (isJsonWanted ? 'jsonl' : 'csv');
  return withAccount(options, async (scope) => {
    const query = accepted(validate(exportQuery, { ...(await typedFilters(scope, options)), format }), filterNames);
    await deliver((await exportRecords(scope.services, scope.account.id, kind, query)).chunks, options);
  });
}

function log(options: Options): Promise<void> {
  return withAccount(options, async ({ services, account }) =>
    deliver((await exportLog(services, account.id)).chunks, options),
  );
}

function checkpoint(options: Options): Promise<void> {
  return withAccount(options, async ({ services, account }) =>
    deliver([`${JSON.stringify({ checkpoint: await signedCheckpoint(services, account.id) })}\n`], options),
  );
}

function jwks(options: Options): Promise<void> {
  return withServices(({ keyring }) => deliver([`${JSON.stringify(keyring.jwks())}\n`], options));
}

const recordKinds: Record<RecordKind, string> = {
  decisions: 'decision records, oldest first',
  orders: 'orders, with what was refunded and what the wallet paid',
  ledger: "the wallet's entries, with a running balance",
};

export function define(command: Command): void {
  const part = (name: string, description: string): Command =>
    command.command(name).description(description).option('--output <file>', 'a new file, in place of standard output');
  for (const [kind, description] of Object.entries(recordKinds)) {
    const format = new Option('--format <format>', 'csv, unless the file ends in .jsonl').choices(exportFormat.options);
    accountOptions(filterOptions(part(kind, description).addOption(format))).action((options) =>
      records(kind as RecordKind, options),
    );
  }
  accountOptions(part('log', 'every audit event and a checkpoint, for "countersign verify"')).action(log);
  accountOptions(part('checkpoint', 'a signed checkpoint, to keep for "countersign verify --since"')).action(
    checkpoint,
  );
  part('jwks', 'the public keys, for "countersign verify --jwks"').option('--json', 'print JSON').action(jwks);
  examples(
    command,
    'export orders --from 2027-03-01 --to 2027-03-31 --output orders.csv',
    'export log --output audit-log.jsonl',
    'export jwks --output jwks.json',
  );
}
