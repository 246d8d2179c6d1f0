import type { Knex } from 'knex';
import { execute } from './ddl.ts';

export async function up(knex: Knex): Promise<void> {
  await execute(
    knex,
    `create table catalog_items (
      account_id text not null,
      sku text not null,
      name text not null,
      unit_price_minor bigint not null check (unit_price_minor >= 0),
      search_text text not null,
      primary key (account_id, sku)
    ) compact`,
  );
}
