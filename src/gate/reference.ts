import { refuseRejected } from '../approvals/refusals.ts';
import { isOpen } from '../approvals/status.ts';
import { type Approval, approvalById, latestForReference } from '../approvals/store.ts';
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
 * Where to look for the reference's rejection. No approval follows a rejected one, so the latest tells, and a first
 * request needs that anyway. A resume with the reference's open approval, which is always its latest, need not look.
 */
export function possibleRejection(
  origin: Origin,
  kind: ApprovalKind,
  reference: string,
  presented: Approval | undefined,
): Want<Approval> | undefined {
  const isOwn = presented?.agentId === origin.actor && presented.kind === kind && presented.reference === reference;
  return isOwn && isOpen(presented.status) ? undefined : approvalForReference(origin, kind, reference);
}

export async function refuseRejectedReference(
  books: Books,
  kind: ApprovalKind,
  { reference, approvalId }: Referring,
): Promise<Refusal | undefined> {
  const presented = approvalId === undefined ? undefined : await books.one(approvalById.of(approvalId));
  const want = possibleRejection(books.origin, kind, reference, presented);
  const latest = want && (await books.one(want));
  return latest?.decision === 'rejected' ? refuseRejected(latest) : undefined;
}
