import { migrations } from '../../migrations/index.ts';
import type { Engine } from './engine.ts';

const tableName = 'knex_migrations';
const names = Object.keys(migrations);

// A fixed list gives each migration the same name from source and from an installed package.
const migrationSource = {
  getMigrations: async () => names,
  getMigrationName: (name: string) => name,
  getMigration: async (name: string) => ({
    up: migrations[name] as (typeof migrations)[string],
    down: () => Promise.reject(new Error('Migrations only go forward. Restore a backup instead.')),
  }),
};

export async function migrate({ writers, lockSchema, unlessSilent }: Engine): Promise<void> {
  const isUsed = await unlessSilent(writers.schema.hasTable(tableName));
  const applied: string[] = isUsed ? await unlessSilent<string[]>(writers(tableName).pluck('name')) : [];
  const unknown = applied.filter((name) => !names.includes(name));
  if (unknown.length > 0) {
    throw new Error(`A newer Countersign has upgraded this database (${unknown.join(', ')}). Run that version.`);
  }
  if (applied.length === names.length) return;
  // Under the lock, simultaneous first starts take turns, and the later ones find nothing to do.
  await writers.transaction(async (transaction) => {
    await lockSchema(transaction);
    await transaction.migrate.latest({ migrationSource, tableName, disableTransactions: true });
    // The migrator has switched off the mapping of column names, in settings that the whole pool shares.
    (transaction as unknown as { enableProcessing(): void }).enableProcessing();
  });
}
