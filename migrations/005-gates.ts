import type { Knex } from 'knex';
import { execute, makeAppendOnly } from './ddl.ts';

export async function up(knex: Knex): Promise<void> {
  await execute(
    knex,
    `create table tallies (
      agent_id text not null,
      at text not null,
      spent text not null,
      unattended text not null,
      asks bigint not null,
      primary key (agent_id, at)
    ) compact;

    create table wallet_entries (
      account_id text not null,
      seq bigint not null,
      id text not null,
      type text not null,
      amount_minor bigint not null,
      balance_minor bigint not null check (balance_minor >= 0),
      reference text not null,
      order_id text,
      created_at text not null,
      primary key (account_id, seq)
    ) compact;
    create unique index wallet_credits_by_reference on wallet_entries (account_id, reference) where type = 'credit';

    create table orders (
      id text primary key,
      account_id text not null,
      seq bigint not null,
      agent_id text not null,
      reference text not null,
      total_minor bigint not null check (total_minor >= 0),
      refunded_minor bigint not null check (refunded_minor between 0 and total_minor),
      currency text not null,
      digest text not null,
      approval_id text references approvals,
      funding text not null,
      test boolean not null,
      correlation_id text not null,
      created_at text not null,
      purchase json not null
    );
    create unique index orders_by_reference on orders (agent_id, reference);
    create unique index orders_by_approval on orders (approval_id) where approval_id is not null;
    create index orders_by_account on orders (account_id, seq);
    create index orders_by_agent on orders (agent_id, seq);

    create table refunds (
      order_id text not null references orders,
      reference text not null,
      id text not null,
      account_id text not null,
      seq bigint not null,
      amount_minor bigint not null check (amount_minor > 0),
      created_at text not null,
      primary key (order_id, reference)
    ) compact;

    create table tools (
      account_id text not null references accounts,
      name text not null,
      seq bigint not null,
      settings json not null,
      updated_at text not null,
      primary key (account_id, name)
    ) compact;

    create table conversations (
      id text primary key,
      account_id text not null,
      seq bigint not null,
      host_id text not null references keys,
      agent_id text not null references agents,
      principal_id text not null references people,
      tainted boolean not null,
      turn_ends_at text,
      created_at text not null
    ) compact;
    create index conversations_by_agent on conversations (agent_id, seq);

    create table actions (
      id text primary key,
      account_id text not null,
      seq bigint not null,
      agent_id text not null,
      reference text not null,
      tool text not null,
      tool_key text not null,
      amount_minor bigint,
      digest text not null,
      approval_id text references approvals,
      attempt_hash text,
      test boolean not null,
      correlation_id text not null,
      created_at text not null,
      outcome json
    );
    create unique index actions_by_reference on actions (agent_id, reference);
    create unique index actions_by_approval on actions (approval_id) where approval_id is not null`,
  );
  await makeAppendOnly(knex, 'wallet_entries');
  await makeAppendOnly(knex, 'refunds');
}
