import { refuseRejected } from '../approvals/refusals.ts';
import { type Approval, latestForReference, rejectedForReference } from '../approvals/store.ts';
import type { Books } from '../db/books.ts';
import type { Want } from '../db/table.ts';
import type { Origin } from '../kernel/origin.ts';
import { Refusal } from '../kernel/refusal.ts';
import type { ApprovalKind } from '../schemas/approvals.ts';

export function approvalForReference(
  { accountId, actor }: Origin,
  kind: ApprovalKind,
  reference: string,
): Want<Approval> {
  return latestForReference.of(accountId, reference, actor, kind);
}

/** A reference that has gone through may be sent again only as the same request, with or without its own approval. */
export function refuseOtherRequest(
  differences: string[],
  usedApprovalId: string | null,
  approvalId: string | undefined,
): Refusal | undefined {
  const fields =
    approvalId === undefined || approvalId === usedApprovalId ? differences : [...differences, 'approvalId'];
  if (fields.length === 0) return;
  return new Refusal(
    'reference_conflict',
    `This reference went through for a request that differs in: ${fields.join(', ')}.`,
    { fields },
  );
}

interface Referring {
  reference: string;
  approvalId?: string | undefined;
}

/**
 * Finds the reference's rejection, if it has one. No approval follows a rejected one, so the latest tells, and a first
 * request needs that anyway. A resume would only load its own approval a second time.
 */
export function possibleRejection(
  origin: Origin,
  kind: ApprovalKind,
  { reference, approvalId }: Referring,
): Want<Approval> {
  return approvalId === undefined
    ? approvalForReference(origin, kind, reference)
    : rejectedForReference.of(origin.accountId, reference, origin.actor, kind);
}

export async function refuseRejectedReference(
  books: Books,
  kind: ApprovalKind,
  request: Referring,
): Promise<Refusal | undefined> {
  const found = await books.one(possibleRejection(books.origin, kind, request));
  return found?.decision === 'rejected' ? refuseRejected(found) : undefined;
}
