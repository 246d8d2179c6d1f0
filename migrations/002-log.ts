import type { Knex } from 'knex';
import { execute, makeAppendOnly } from './ddl.ts';

export async function up(knex: Knex): Promise<void> {
  await execute(
    knex,
    `create table log_heads (
      account_id text primary key references accounts,
      size bigint not null,
      frontier json not null,
      clock text not null
    );

    create table events (
      account_id text not null,
      seq bigint not null,
      type text not null,
      correlation_id text not null,
      body text not null,
      primary key (account_id, seq)
    );
    create index events_by_correlation on events (correlation_id);

    create table tree_nodes (
      account_id text not null,
      height bigint not null,
      position bigint not null,
      hash text not null,
      primary key (account_id, height, position)
    ) compact`,
  );
  await makeAppendOnly(knex, 'events');
  await makeAppendOnly(knex, 'tree_nodes');
}
