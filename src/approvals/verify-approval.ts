import type { Books } from '../db/books.ts';
import { Refusal } from '../kernel/refusal.ts';
import type { Services } from '../services.ts';
import { refuseExpired, refuseRejected, refuseUntilApproved } from './refusals.ts';
import { isValidlySigned } from './signed-approval.ts';
import { type Approval, approvalById } from './store.ts';
import { expireIfDue } from './transition.ts';

export interface Presented {
  approvalId: string;
  digest: string;
  amountMinor: number | null;
  conversationId: string | null;
  /** The fields, other than the amount, in which the request differs from this approval. */
  differences(approval: Approval): string[];
}

/** The same request may go through for less, never for more. */
export function coversAmount({ amountMinor: approved }: Approval, amountMinor: number | null): boolean {
  return amountMinor === null || approved === null ? amountMinor === approved : amountMinor <= approved;
}

/** A yes from one chat is no use in another, which may be tainted or have another principal. */
export function coversConversation(approval: Approval, conversationId: string | null): boolean {
  return approval.hostId === null || approval.conversationId === conversationId;
}

export async function ownApproval(books: Books, approvalId: string | undefined): Promise<Approval | undefined> {
  const approval = approvalId === undefined ? undefined : await books.one(approvalById.of(approvalId));
  return approval?.agentId === books.origin.actor ? approval : undefined;
}

/** Gives the approval if the calling agent may use it for this request. A refusal leaves it as usable as it was. */
export async function verifyApproval(
  books: Books,
  { keyring, config }: Services,
  request: Presented,
): Promise<Approval | Refusal> {
  const found = await ownApproval(books, request.approvalId);
  if (!found) return new Refusal('approval_invalid', 'This agent has no such approval.');
  const approval = expireIfDue(books, found);
  const approvalId = approval.id;
  switch (approval.status) {
    case 'consumed':
      return new Refusal('approval_consumed', 'The approval has been used. Each one is good once.', { approvalId });
    case 'expired':
      return refuseExpired(approval);
    case 'cancelled':
      return new Refusal('approval_invalid', 'The approval was cancelled.', { approvalId });
    case 'rejected':
      return refuseRejected(approval);
    case 'pending':
      return refuseUntilApproved(approval, config.publicUrl, books.now);
  }
  if (approval.status !== 'approved' || !isValidlySigned(keyring, approval, books.now)) {
    return new Refusal('approval_invalid', "The approval's signature does not verify.", { approvalId });
  }

  const isSameRequest = approval.digest === request.digest;
  const fields = isSameRequest ? [] : request.differences(approval);
  if (!coversAmount(approval, request.amountMinor)) fields.push('amountMinor');
  if (!coversConversation(approval, request.conversationId)) fields.push('conversationId');
  if (isSameRequest && fields.length === 0) return approval;
  return new Refusal('approval_mismatch', `The request differs from what was approved in: ${fields.join(', ')}.`, {
    approvalId,
    fields,
  });
}
