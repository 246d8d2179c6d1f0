import { keyById } from '../accounts/store.ts';
import { given, readPage } from '../db/paging.ts';
import type { Caller } from '../kernel/origin.ts';
import { notFound, Refusal } from '../kernel/refusal.ts';
import { sizes } from '../kernel/sizes.ts';
import { secondsBetween } from '../kernel/time.ts';
import type { ApprovalsQuery } from '../schemas/approvals.ts';
import type { Page } from '../schemas/common.ts';
import type { Services } from '../services.ts';
import { statusAt, whereStatus } from './status.ts';
import { type Approval, approvalById, approvals } from './store.ts';

/** The columns that make an approval this caller's: an agent's own, a host's conversations', or the account's. */
function scopeOf({
  role,
  accountId,
  actor,
  keyId,
}: Caller): Partial<Pick<Approval, 'accountId' | 'agentId' | 'hostId'>> {
  if (role === 'agent') return { agentId: actor };
  return role === 'host' ? { hostId: keyId } : { accountId };
}

export function visibleTo(caller: Caller, approval: Approval | undefined): Approval | Refusal {
  const isVisible =
    approval && Object.entries(scopeOf(caller)).every(([name, value]) => approval[name as keyof Approval] === value);
  return isVisible ? approval : notFound('approval');
}

export function listApprovals(
  { db, clock }: Services,
  caller: Caller,
  { status, reference, ...page }: ApprovalsQuery,
): Promise<Page<Approval>> {
  return readPage(db, approvals, page, (query) => {
    query.where(scopeOf(caller)).where(given({ reference, accountId: reference && caller.accountId }));
    return status ? whereStatus(query, status, clock.now()) : query;
  });
}

/** Reads an approval, waiting up to this long for it to stop being pending. */
export async function waitForApproval(
  { db, clock, signals }: Services,
  caller: Caller,
  approvalId: string,
  waitSeconds: number,
  abort?: AbortSignal,
): Promise<Approval | Refusal> {
  const deadline = performance.now() + Math.min(waitSeconds, sizes.waitSeconds) * 1000;
  using watch = signals.watch([approvalId, caller.keyId], abort);
  for (;;) {
    const approval = visibleTo(caller, await db.one(approvalById.of(approvalId)));
    const now = clock.now();
    if (approval instanceof Refusal || statusAt(approval, now) !== 'pending') return approval;
    const leftMs = deadline - performance.now();
    if (leftMs <= 0 || !(await watch.changed(Math.min(leftMs, secondsBetween(now, approval.expiresAt) * 1000))))
      return approval;
    if ((await db.one(keyById.of(caller.keyId)))?.revokedAt)
      return new Refusal('unauthorized', 'The key has been revoked.');
  }
}
