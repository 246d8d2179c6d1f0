import type { Knex } from 'knex';
import { execute } from './ddl.ts';

export async function up(knex: Knex): Promise<void> {
  await execute(
    knex,
    `create table approvals (
      id text primary key,
      account_id text not null,
      seq bigint not null,
      agent_id text not null references agents,
      kind text not null,
      test boolean not null,
      reference text not null,
      status text not null,
      decision text,
      approver text references people,
      amount_minor bigint,
      currency text not null,
      correlation_id text not null,
      conversation_id text,
      host_id text,
      created_at text not null,
      expires_at text not null,
      digest text not null,
      previous_amount_minor bigint,
      threshold_minor bigint not null,
      triggers json not null,
      agent_name text not null,
      approver_name text,
      method text,
      reason text,
      decided_at text,
      cancel_cause text,
      replaced_by text,
      consumed_at text,
      consumed_by text,
      charged_minor bigint,
      signed_approval text,
      assertion json,
      subject json not null,
      marks json not null
    );
    create unique index approvals_by_account on approvals (account_id, seq);
    create index approvals_by_agent on approvals (agent_id, seq);
    create index approvals_by_reference on approvals (account_id, reference, agent_id, kind, seq);
    create index approvals_by_host on approvals (host_id, seq) where host_id is not null;
    create index approvals_pending on approvals (agent_id, expires_at, id) where status = 'pending';
    create index approvals_pending_by_conversation on approvals (conversation_id)
      where status = 'pending' and conversation_id is not null;
    create index approvals_open on approvals (expires_at) where status in ('pending', 'approved');

    create table rejections (
      agent_id text not null references agents,
      mark text not null,
      rejected_at text not null,
      primary key (agent_id, mark)
    ) compact;
    create index rejections_by_time on rejections (agent_id, rejected_at)`,
  );
}
