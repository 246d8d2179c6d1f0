import type { Knex } from 'knex';
import { execute } from './ddl.ts';

export async function up(knex: Knex): Promise<void> {
  await execute(
    knex,
    `create table webhooks (
      id text primary key,
      account_id text not null references accounts,
      seq bigint not null,
      url text not null,
      types json not null,
      paused boolean not null,
      secret_id text not null,
      previous_secret json,
      created_at text not null
    );
    create index webhooks_by_account on webhooks (account_id, seq);

    create table webhook_cursors (
      webhook_id text primary key,
      account_id text not null,
      next_seq bigint not null,
      due_at text not null,
      lease_id text,
      leased_until text not null,
      failure json,
      last_delivered_at text
    ) compact`,
  );
}
