import type { Knex } from 'knex';

export function isPostgres(knex: Knex): boolean {
  return knex.client.dialect === 'postgresql';
}

// Text compares by bytes on both. SQLite would give a "json" column numeric affinity. "compact" stores a table in
// primary key order, which saves SQLite an index.
const spellings = {
  postgres: { text: 'text collate "C"', json: 'json', compact: '' },
  sqlite: { text: 'text', json: 'text', compact: 'without rowid' },
};

/** Runs statements that are written once for both databases. */
export async function execute(knex: Knex, script: string): Promise<void> {
  const spelling = spellings[isPostgres(knex) ? 'postgres' : 'sqlite'];
  for (const statement of script.split(';').filter((text) => text.trim() !== '')) {
    await knex.raw(statement.replace(/\b(text|json|compact)\b/g, (word) => spelling[word as keyof typeof spelling]));
  }
}

export async function makeAppendOnly(knex: Knex, table: string): Promise<void> {
  if (isPostgres(knex)) {
    await knex.raw(`create or replace function refuse_change() returns trigger language plpgsql
      as $$ begin raise exception '% is append-only', tg_table_name; end $$`);
    await knex.raw(`create trigger ${table}_append_only before update or delete or truncate on ${table}
      for each statement execute function refuse_change()`);
    return;
  }
  for (const change of ['update', 'delete']) {
    await knex.raw(`create trigger ${table}_no_${change} before ${change} on ${table}
      begin select raise(abort, '${table} is append-only'); end`);
  }
}
