import { existsSync } from 'node:fs';
import type { Database } from '../db/database.ts';
import { openSqliteAlone } from '../db/in-use.ts';
import { migrate } from '../db/migrate.ts';
import { openDatabase, sqliteFile } from '../db/open.ts';
import { systemClock } from '../kernel/time.ts';
import { copyRows, describeTables, hasRows } from './copy-tables.ts';
import { readOwnKeys, refuseIfMoved } from './open-keyring.ts';
import { changeDeployment, readDeployment } from './store.ts';

export interface Move {
  dataDir: string;
  keysFile: string;
  databaseUrl: string;
  onProgress?(rows: number): void;
}

/** The number of rows, by table. */
export type Moved = Record<string, number>;

function copyEverything(source: Database, target: Database, { onProgress }: Move): Promise<Moved> {
  return source.transaction((sqlite) =>
    target.transaction(async (postgres) => {
      const tables = await describeTables(sqlite, postgres);
      for (const table of tables) {
        if (await hasRows(postgres, table))
          throw new Error('That PostgreSQL database has been used. Give an empty one.');
      }
      const counts: Moved = {};
      let total = 0;
      for (const table of tables) {
        counts[table.name] = 0;
        for await (const rows of copyRows(table, sqlite, postgres, target.engine.dialect)) {
          counts[table.name] = (counts[table.name] as number) + rows;
          total += rows;
          onProgress?.(total);
        }
      }
      await postgres.query(postgres.sql.raw(`analyze ${tables.map(({ name }) => name)}`));
      // Two live copies could each spend the same approval, so the source is retired before success is reported.
      await changeDeployment(sqlite, { movedAt: systemClock.now() });
      return counts;
    }),
  );
}

/** Copies a stopped SQLite deployment into an empty PostgreSQL database, all of it or none. The keys file stays. */
export async function moveToPostgres(move: Move): Promise<Moved> {
  const file = sqliteFile(move.dataDir);
  const nothingThere = new Error(`There is no deployment in ${file}. Set COUNTERSIGN_DATA_DIR.`);
  if (!existsSync(file)) throw nothingThere;
  const source = await openSqliteAlone(file);
  try {
    await migrate(source.engine);
    const deployment = await source.transaction(readDeployment);
    if (!deployment) throw nothingThere;
    refuseIfMoved(deployment);
    readOwnKeys(move.keysFile, deployment);
    const target = await openDatabase(move);
    return await copyEverything(source, target, move).finally(() => target.close());
  } finally {
    await source.close();
  }
}
