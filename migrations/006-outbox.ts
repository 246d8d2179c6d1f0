import type { Knex } from 'knex';
import { execute } from './ddl.ts';

export async function up(knex: Knex): Promise<void> {
  await execute(
    knex,
    `create table outbox (
      id text primary key,
      account_id text not null,
      kind text not null,
      person_id text not null references people,
      subject_id text not null,
      status text not null,
      attempts bigint not null,
      first_due_at text not null,
      due_at text not null,
      last_error text,
      created_at text not null,
      sent_at text
    ) compact;
    create index outbox_due on outbox (status, due_at);
    create index outbox_failing on outbox (account_id, id) where last_error is not null;
    create index outbox_by_subject on outbox (subject_id, created_at)`,
  );
}
