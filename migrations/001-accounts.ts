import type { Knex } from 'knex';
import { execute } from './ddl.ts';

export async function up(knex: Knex): Promise<void> {
  await execute(
    knex,
    `create table deployment (id bigint primary key check (id = 1), keys_fingerprint text not null);

    create table accounts (
      id text primary key,
      name text not null,
      currency text not null,
      time_zone text not null,
      carried_day json,
      approval_threshold_minor bigint not null check (approval_threshold_minor >= 0),
      order_approval_ttl_seconds bigint not null,
      action_approval_ttl_seconds bigint not null,
      funding text not null,
      created_at text not null
    ) compact;

    create table people (
      id text primary key,
      account_id text not null references accounts,
      seq bigint not null,
      email text not null,
      name text not null,
      roles json not null,
      has_passkey boolean not null,
      created_at text not null,
      removed_at text
    ) compact;
    create index people_by_account on people (account_id, seq);
    create index people_by_email on people (lower(email));

    create table agents (
      id text primary key,
      account_id text not null references accounts,
      seq bigint not null,
      name text not null,
      principal_ids json not null,
      approval_threshold_minor bigint,
      mandate json not null,
      scopes json not null,
      test boolean not null,
      suspended boolean not null,
      created_at text not null
    );
    create index agents_by_account on agents (account_id, seq);

    create table keys (
      id text primary key,
      account_id text not null references accounts,
      seq bigint not null,
      role text not null,
      name text not null,
      hash text not null unique,
      agent_id text references agents,
      created_at text not null,
      revoked_at text
    ) compact;
    create index keys_by_account on keys (account_id, seq);
    create index keys_by_agent on keys (agent_id, seq)`,
  );
}
