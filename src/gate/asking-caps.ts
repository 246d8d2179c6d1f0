import type { Agent } from '../accounts/store.ts';
import { pendingOfAgent } from '../approvals/store.ts';
import type { Books } from '../db/books.ts';
import type { Want } from '../db/table.ts';
import { Refusal } from '../kernel/refusal.ts';
import { addSeconds, hourSeconds, type Instant } from '../kernel/time.ts';
import { growthAfter, tallyUpTo } from '../mandates/tallies.ts';

export function capWants({ id, mandate }: Agent, now: Instant): Want[] {
  return [
    ...(mandate.maxPendingApprovals === null ? [] : [pendingOfAgent.of(id)]),
    ...(mandate.maxApprovalsPerHour === null ? [] : [tallyUpTo.of(id, addSeconds(now, -hourSeconds))]),
  ];
}

/** Keeps an agent from flooding its principal. An approval that this one would replace does not count as pending. */
export async function refuseFlood(
  books: Books,
  { id, mandate }: Agent,
  replacedId: string | undefined,
): Promise<Refusal | undefined> {
  const { maxPendingApprovals, maxApprovalsPerHour } = mandate;
  if (maxPendingApprovals !== null) {
    const pending = await books.all(pendingOfAgent.of(id));
    if (
      pending.filter((other) => other.expiresAt > books.now && other.id !== replacedId).length >= maxPendingApprovals
    ) {
      const detail = `This agent may have ${maxPendingApprovals} approvals pending at most.`;
      return new Refusal('too_many_approvals', detail, { cap: 'maxPendingApprovals' });
    }
  }
  if (maxApprovalsPerHour === null) return;
  if ((await growthAfter(books, id, 'asks', addSeconds(books.now, -hourSeconds))) >= maxApprovalsPerHour) {
    const detail = `This agent may ask for ${maxApprovalsPerHour} approvals an hour at most.`;
    return new Refusal('too_many_approvals', detail, { cap: 'maxApprovalsPerHour' });
  }
}
