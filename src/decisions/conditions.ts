import type { Knex } from 'knex';
import { whereStatus } from '../approvals/status.ts';
import { approvals } from '../approvals/store.ts';
import { seqsOfCorrelation } from '../audit/store.ts';
import { given } from '../db/paging.ts';
import type { Instant } from '../kernel/time.ts';
import { orders } from '../orders/store.ts';
import type { DecisionFilters } from '../schemas/decisions.ts';

// What the filters mean for each kind of record. Dates are not here, because they become a span of the log.

type Query = Knex.QueryBuilder;

/** Filters, with what it takes to turn them into SQL. */
export interface Selection {
  sql: Knex;
  filters: DecisionFilters;
  now: Instant;
}

function isAnyGiven(filters: DecisionFilters): boolean {
  return Object.keys(given(filters)).length > 0;
}

export function whereAmount(query: Query, amount: string, filters: DecisionFilters): Query {
  const { minAmountMinor, maxAmountMinor } = filters;
  if (minAmountMinor !== undefined) query.whereRaw(`${amount} >= ?`, [minAmountMinor]);
  if (maxAmountMinor !== undefined) query.whereRaw(`${amount} <= ?`, [maxAmountMinor]);
  return query;
}

export function whereDecision(query: Query, { filters, now }: Selection): Query {
  const { agentId, approver, decision, status, kind, reference, correlationId } = filters;
  query.where(given({ agentId, approver, decision, kind, reference, correlationId }));
  if (status) whereStatus(query, status, now);
  return whereAmount(query, 'amount_minor', filters);
}

/** What only a decision has is asked of the order's approval. */
export function whereOrder(query: Query, { sql, filters, now }: Selection): Query {
  const { agentId, reference, correlationId, approver, decision, status, kind } = filters;
  query.where(given({ agentId, reference, correlationId }));
  if (kind === 'action') query.whereRaw('1 = 0');
  const ofApproval = { approver, decision, status };
  if (isAnyGiven(ofApproval)) {
    const approval = sql(approvals.name).select('id').whereRaw('approvals.id = orders.approval_id');
    query.whereRaw('? is not null', [whereDecision(approval, { sql, filters: ofApproval, now })]);
  }
  return whereAmount(query, 'total_minor', filters);
}

/** What only an order or a decision has is asked of the entry's order. Amounts are compared without their sign. */
export function whereEntry(query: Query, { sql, filters, now }: Selection): Query {
  const { reference, correlationId, agentId, approver, decision, status, kind } = filters;
  query.where(given({ reference }));
  if (correlationId !== undefined) query.whereIn('seq', seqsOfCorrelation(sql, correlationId));
  const ofOrder = { agentId, approver, decision, status, kind };
  if (isAnyGiven(ofOrder)) {
    const order = sql(orders.name).select('id').whereRaw('orders.id = wallet_entries.order_id');
    query.whereRaw('? is not null', [whereOrder(order, { sql, filters: ofOrder, now })]);
  }
  return whereAmount(query, 'abs(amount_minor)', filters);
}
