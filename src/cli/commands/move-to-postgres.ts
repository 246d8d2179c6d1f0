import type { Command } from 'commander';
import { moveToPostgres } from '../../deployment/move-to-postgres.ts';
import { plural } from '../../kernel/visible-text.ts';
import { readConfig } from '../config.ts';
import { examples, print } from '../output.ts';
import { progress } from '../progress.ts';

async function move(url: string | undefined, options: { json?: boolean }): Promise<void> {
  const { dataDir, keysFile, databaseUrl } = readConfig({
    ...process.env,
    ...(url && { COUNTERSIGN_DATABASE_URL: url }),
  });
  if (!databaseUrl) throw new Error('Give the postgres:// URL of an empty database, or set COUNTERSIGN_DATABASE_URL.');
  const copying = progress('Copying', 'rows');
  const tables = await moveToPostgres({ dataDir, keysFile, databaseUrl, onProgress: copying.update }).finally(
    copying.finish,
  );
  const rows = Object.values(tables).reduce((sum, count) => sum + count, 0);
  print(options, { rows, tables }, () =>
    [
      `Moved ${plural(rows, 'row')} to PostgreSQL. The SQLite file will not be served again.`,
      `Set COUNTERSIGN_DATABASE_URL, give every node a copy of ${keysFile}, and start them.`,
    ].join('\n'),
  );
}

export function define(command: Command): void {
  examples(command, 'move-to-postgres postgres://countersign@db.example.com/countersign')
    .argument('[url]', 'an empty database; COUNTERSIGN_DATABASE_URL if left out')
    .option('--json', 'print JSON')
    .action(move);
}
