import type { Knex } from 'knex';
import type { Instant } from '../kernel/time.ts';
import type { ApprovalStatus } from '../schemas/approvals.ts';
import type { Approval } from './store.ts';

export function isOpen(status: ApprovalStatus): boolean {
  return status === 'pending' || status === 'approved';
}

/** One deadline covers deciding and using, whether or not a sweep has run. */
export function statusAt({ status, expiresAt }: Pick<Approval, 'status' | 'expiresAt'>, now: Instant): ApprovalStatus {
  return isOpen(status) && expiresAt <= now ? 'expired' : status;
}

// Written out, because SQLite uses a partial index only when it can read the condition in the statement.
export const isOpenInSql = "status in ('pending', 'approved')";
export const isSettledInSql = "status not in ('pending', 'approved')";

/** `statusAt` as a query's condition. */
export function whereStatus(query: Knex.QueryBuilder, status: ApprovalStatus, now: Instant): Knex.QueryBuilder {
  if (status === 'expired') return query.whereRaw(`(status = 'expired' or ${isOpenInSql} and expires_at <= ?)`, [now]);
  return isOpen(status) ? query.where({ status }).where('expiresAt', '>', now) : query.where({ status });
}
