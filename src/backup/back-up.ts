import { existsSync } from 'node:fs';
import { sqliteFile } from '../db/open.ts';
import type { Config } from '../kernel/config.ts';
import { copyWithoutMail } from './store.ts';
import { writeWhole } from './write-whole.ts';

/** Copies one moment of the database, and holds up none of its writers. */
export async function backUp({ dataDir, databaseUrl }: Config, path: string): Promise<void> {
  if (databaseUrl) {
    throw new Error('This deployment is on PostgreSQL. Back it up with pg_dump, and keep the keys file too.');
  }
  const source = sqliteFile(dataDir);
  if (!existsSync(source)) throw new Error(`There is no database at ${source}. Check COUNTERSIGN_DATA_DIR.`);
  await writeWhole(path, (draft) => copyWithoutMail(source, draft));
}
