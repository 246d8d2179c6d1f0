import { join } from 'node:path';
import { Database } from './database.ts';
import type { Engine } from './engine.ts';
import { migrate } from './migrate.ts';

export interface DatabaseLocation {
  dataDir: string;
  /** PostgreSQL; without it, SQLite in the data folder. */
  databaseUrl?: string;
}

export function sqliteFile(dataDir: string): string {
  return join(dataDir, 'countersign.db');
}

/** Connects and migrates. Only the driver in use is loaded. */
export async function openDatabase({ dataDir, databaseUrl }: DatabaseLocation): Promise<Database> {
  const engine: Engine = databaseUrl
    ? (await import('./postgres.ts')).openPostgres(databaseUrl)
    : (await import('./sqlite.ts')).openSqlite(sqliteFile(dataDir));
  const db = new Database(engine);
  try {
    await migrate(engine);
  } catch (error) {
    await db.close();
    throw error;
  }
  return db;
}
