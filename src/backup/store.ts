import type { Knex } from 'knex';
import { Database } from '../db/database.ts';
import { openSqlite } from '../db/sqlite.ts';
import { outbox } from '../mail/outbox.ts';

/** On a connection of its own, with no migration. */
async function withFile(file: string, work: (sql: Knex) => Promise<unknown>): Promise<void> {
  const db = new Database(openSqlite(file));
  await work(db.engine.writers).finally(() => db.close());
}

export async function copyWithoutMail(source: string, emptyFile: string): Promise<void> {
  await withFile(source, (sql) => sql.raw('vacuum into ?', [emptyFile]));
  await withFile(emptyFile, async (sql) => {
    await sql.raw('pragma secure_delete = on');
    await sql(outbox.name).delete();
    // Outside WAL mode the copy is one file, which can be read from a disk that cannot be written.
    await sql.raw('pragma journal_mode = delete');
  });
}

/** Says why a file cannot be restored, if it cannot. */
export function flawOf(file: string): Promise<string | undefined> {
  return withFile(file, async (sql) => {
    const [{ integrity_check: verdict }] = await sql.raw('pragma integrity_check(1)');
    if (verdict !== 'ok') throw new Error(verdict);
    // Any other database would be migrated, and adopt the keys file, as on a first run.
    if (!(await sql('deployment').first())) throw new Error('it is empty');
  }).then(
    () => undefined,
    (error: Error) => error.message.replace(/^.*SQLITE_\w+: /, ''),
  );
}
