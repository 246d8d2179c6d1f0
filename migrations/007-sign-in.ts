import type { Knex } from 'knex';
import { execute } from './ddl.ts';

export async function up(knex: Knex): Promise<void> {
  await execute(
    knex,
    `create table sessions (
      id text primary key,
      account_id text not null references accounts,
      person_id text not null references people,
      hash text not null unique,
      method text not null,
      created_at text not null,
      expires_at text not null
    ) compact;
    create index sessions_by_person on sessions (person_id);

    create table one_time_codes (
      id text primary key,
      account_id text not null references accounts,
      person_id text not null references people,
      hash text not null unique,
      purpose text not null,
      return_to text,
      expires_at text not null
    ) compact;
    create index one_time_codes_by_person on one_time_codes (person_id);

    create table passkeys (
      id text primary key,
      account_id text not null references accounts,
      person_id text not null references people,
      credential_id text not null unique,
      public_key text not null,
      name text not null,
      transports json not null,
      counter bigint not null,
      spent_challenges json not null,
      created_at text not null,
      used_at text
    ) compact;
    create index passkeys_by_person on passkeys (person_id)`,
  );
}
