import type { Knex } from 'knex';
import { execute } from './ddl.ts';

// A record enters these indexes once, when it is settled, and not again at each step before that.
export async function up(knex: Knex): Promise<void> {
  await execute(
    knex,
    `drop index approvals_by_category;
    drop index approvals_by_amount;
    create index approvals_by_category on approvals (category, seq) where status not in ('pending', 'approved');
    create index approvals_by_amount on approvals (category, amount_minor, seq)
      where amount_minor is not null and status not in ('pending', 'approved')`,
  );
}
