import type { Knex } from 'knex';
import { whereStatus } from '../approvals/status.ts';
import { given } from '../db/paging.ts';
import type { Instant } from '../kernel/time.ts';
import type { DecisionFilters } from '../schemas/decisions.ts';
import type { SeqSpan } from './seq-span.ts';

// Each filter as SQL. Dates are not here, because they become a span.

type Query = Knex.QueryBuilder;

export function whereWithin(query: Query, accountId: string, { start, end }: SeqSpan): Query {
  return query.where({ accountId }).where('seq', '>=', start).where('seq', '<', end);
}

export function whereAmount(query: Query, amount: string, filters: DecisionFilters): Query {
  const { minAmountMinor, maxAmountMinor } = filters;
  if (minAmountMinor !== undefined) query.whereRaw(`${amount} >= ?`, [minAmountMinor]);
  if (maxAmountMinor !== undefined) query.whereRaw(`${amount} <= ?`, [maxAmountMinor]);
  return query;
}

export function whereDecision(query: Query, filters: DecisionFilters, now: Instant): Query {
  const { agentId, approver, decision, status, kind, reference, correlationId } = filters;
  query.where(given({ agentId, approver, decision, kind, reference, correlationId }));
  if (status) whereStatus(query, status, now);
  return whereAmount(query, 'amount_minor', filters);
}
