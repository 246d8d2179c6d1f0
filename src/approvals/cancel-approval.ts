import type { Books } from '../db/books.ts';
import type { Caller } from '../kernel/origin.ts';
import { notFound, Refusal } from '../kernel/refusal.ts';
import type { CancelCause } from '../schemas/approvals.ts';
import { findPrincipal } from './principal.ts';
import { visibleTo } from './read-approvals.ts';
import { refuseSettled } from './refusals.ts';
import { isOpen } from './status.ts';
import { type Approval, approvalById } from './store.ts';
import { expireIfDue, recordAbout, save } from './transition.ts';

/** For an approval that is known to be open. */
export function markCancelled(
  books: Books,
  approval: Approval,
  cancelCause: CancelCause,
  replacedBy: string | null = null,
): Approval {
  recordAbout(books, approval, 'approval.cancelled', { cause: cancelCause, replacedBy });
  return save(books, { ...approval, status: 'cancelled', cancelCause, replacedBy });
}

function cancelApproval(books: Books, found: Approval, cause: CancelCause): Approval | Refusal {
  const approval = expireIfDue(books, found);
  if (approval.status === 'cancelled') return approval;
  if (approval.status === 'consumed')
    return new Refusal('approval_consumed', 'It has been used, so it is too late to cancel.');
  return isOpen(approval.status) ? markCancelled(books, approval, cause) : refuseSettled(approval);
}

/** A principal takes back a yes that has not been used. */
export async function withdrawApproval(
  books: Books,
  approvalId: string,
  personId: string,
): Promise<Approval | Refusal> {
  const approval = await books.own(approvalById.of(approvalId));
  if (!approval) return notFound('approval');
  const principal = await findPrincipal(books, approval.agentId, personId);
  if (principal instanceof Refusal) return principal;
  if (approval.decision !== 'approved')
    return new Refusal('forbidden', 'Only an approval that was given can be withdrawn.');
  return cancelApproval(books, approval, 'withdrawn');
}

export async function cancelOwnApproval(books: Books, caller: Caller, approvalId: string): Promise<Approval | Refusal> {
  const approval = visibleTo(caller, await books.one(approvalById.of(approvalId)));
  return approval instanceof Refusal ? approval : cancelApproval(books, approval, 'requested');
}
