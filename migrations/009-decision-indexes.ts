import type { Knex } from 'knex';
import { execute, isPostgres } from './ddl.ts';

// Every index here slows each ask, decision and use, so two serve all the filters. See src/decisions/categories.ts.
export async function up(knex: Knex): Promise<void> {
  await execute(
    knex,
    `alter table approvals add column category text generated always as (
      agent_id || ' ' || kind || ' ' || status || ' ' || coalesce(decision, '') || ' ' || coalesce(approver, '')
    ) ${isPostgres(knex) ? 'stored' : 'virtual'};
    create index approvals_by_category on approvals (category, seq);
    create index approvals_by_amount on approvals (category, amount_minor, seq) where amount_minor is not null`,
  );
  // Each step of an approval leaves a dead index entry, which queries walk over until a vacuum. By default that waits
  // for a fifth of the table.
  if (isPostgres(knex)) await knex.raw('alter table approvals set (autovacuum_vacuum_scale_factor = 0.02)');
}
