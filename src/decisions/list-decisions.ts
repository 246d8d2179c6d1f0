import { type Approval, approvals } from '../approvals/store.ts';
import { readPage } from '../db/paging.ts';
import type { Page } from '../schemas/common.ts';
import type { DecisionsQuery } from '../schemas/decisions.ts';
import type { Services } from '../services.ts';
import { whereDecision, whereWithin } from './conditions.ts';
import { spanOf } from './seq-span.ts';

export async function listDecisions(
  { db, clock }: Services,
  accountId: string,
  query: DecisionsQuery,
): Promise<Page<Approval>> {
  const span = await spanOf(db, approvals.name, accountId, query);
  return readPage(db, approvals, query, (rows) =>
    whereDecision(whereWithin(rows, accountId, span), query, clock.now()),
  );
}
