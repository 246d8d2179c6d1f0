import type { Knex } from 'knex';
import { execute } from './ddl.ts';

export async function up(knex: Knex): Promise<void> {
  await execute(
    knex,
    `alter table deployment add column signing_kid text;
    alter table deployment add column moved_at text;

    create table nodes (
      id text primary key,
      name text not null,
      kids json not null,
      seen_at text not null
    ) compact`,
  );
}
