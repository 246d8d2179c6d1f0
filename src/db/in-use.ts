import { existsSync } from 'node:fs';
import { Database } from './database.ts';
import { type DatabaseLocation, sqliteFile } from './open.ts';

function inUse(): Error {
  return new Error('A server or another command is using this database. Stop it first.');
}

/** Opens a SQLite file that no other process has open, and keeps them out until it is closed. Use its writer only. */
export async function openSqliteAlone(file: string): Promise<Database> {
  const db = new Database((await import('./sqlite.ts')).openSqlite(file));
  const { writers } = db.engine;
  try {
    // In WAL mode every open connection holds a shared lock on the file, so this is refused while any exists.
    for (const statement of [
      'pragma busy_timeout = 500',
      'pragma locking_mode = exclusive',
      'begin exclusive',
      'commit',
    ]) {
      await writers.raw(statement);
    }
    return db;
  } catch (error) {
    await db.close();
    throw (error as { code?: string }).code === 'SQLITE_BUSY' ? inUse() : error;
  }
}

/** Asks the database itself who is connected, so the answer is right at once after a crash. */
export async function refuseWhileServing({ dataDir, databaseUrl }: DatabaseLocation): Promise<void> {
  if (databaseUrl) {
    const { openPostgres } = await import('./postgres.ts');
    const { listenerName } = await import('./postgres-listener.ts');
    const db = new Database(openPostgres(databaseUrl));
    const listeners = db
      .sql('pg_stat_activity')
      .select('pid')
      .where({ applicationName: listenerName, datname: db.sql.raw('current_database()') });
    if ((await db.query(listeners).finally(() => db.close())).length > 0) throw inUse();
  } else if (existsSync(sqliteFile(dataDir))) {
    await openSqliteAlone(sqliteFile(dataDir)).then(
      (db) => db.close(),
      (error: NodeJS.ErrnoException) => {
        // Nothing can be serving from a file that is not a database any more.
        if (error.code !== 'SQLITE_NOTADB' && error.code !== 'SQLITE_CORRUPT') throw error;
      },
    );
  }
}
