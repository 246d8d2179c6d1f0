import type { Knex } from 'knex';
import { up as accounts } from './001-accounts.ts';
import { up as log } from './002-log.ts';
import { up as catalog } from './003-catalog.ts';
import { up as approvals } from './004-approvals.ts';
import { up as gates } from './005-gates.ts';
import { up as outbox } from './006-outbox.ts';
import { up as signIn } from './007-sign-in.ts';
import { up as webhooks } from './008-webhooks.ts';
import { up as decisionIndexes } from './009-decision-indexes.ts';
import { up as nodes } from './010-nodes.ts';
import { up as settledCategories } from './011-settled-categories.ts';

/** In order. Once released, a migration never changes: add another. */
export const migrations: Record<string, (knex: Knex) => Promise<void>> = {
  '001-accounts': accounts,
  '002-log': log,
  '003-catalog': catalog,
  '004-approvals': approvals,
  '005-gates': gates,
  '006-outbox': outbox,
  '007-sign-in': signIn,
  '008-webhooks': webhooks,
  '009-decision-indexes': decisionIndexes,
  '010-nodes': nodes,
  '011-settled-categories': settledCategories,
};
