import type { Books } from '../db/books.ts';
import { addSeconds, hourSeconds, secondsBetween } from '../kernel/time.ts';
import { queueMail } from '../mail/outbox.ts';
import { type Approval, approvalById, pendingOfAgent } from './store.ts';

export type ApprovalMailKind = 'approval_request' | 'approval_reminder' | 'approval_receipt';

export function queueNotices(
  books: Books,
  kind: ApprovalMailKind,
  approval: Approval,
  personIds: string[],
  dueAt = books.now,
): void {
  // A host shows its own approvals in its chat.
  if (approval.hostId) return;
  for (const personId of personIds) queueMail(books, { kind, personId, subjectId: approval.id }, dueAt);
}

/** The request now, and one reminder half-way to the deadline of a request that lives over an hour. */
export function askByMail(books: Books, approval: Approval, personIds: string[]): void {
  queueNotices(books, 'approval_request', approval, personIds);
  const lifeSeconds = secondsBetween(approval.createdAt, approval.expiresAt);
  if (lifeSeconds <= hourSeconds) return;
  const halfWay = addSeconds(approval.createdAt, lifeSeconds / 2);
  if (halfWay > books.now) queueNotices(books, 'approval_reminder', approval, personIds, halfWay);
}

export async function mailPending(books: Books, agentId: string, personIds: string[]): Promise<void> {
  const pending = await books.all(pendingOfAgent.of(agentId));
  const wants = pending.filter(({ expiresAt }) => expiresAt > books.now).map(({ id }) => approvalById.of(id));
  await books.load(wants);
  for (const want of wants) askByMail(books, books.loaded(want) as Approval, personIds);
}
