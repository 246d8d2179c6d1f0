import type { Books } from '../db/books.ts';
import { statusAt } from './status.ts';
import { type Approval, approvals } from './store.ts';

export function recordAbout(
  books: Books,
  approval: Pick<Approval, 'id' | 'agentId' | 'correlationId' | 'test'>,
  type: string,
  data: Record<string, unknown>,
  actor?: string,
): number {
  const { id, agentId, correlationId, test } = approval;
  return books.record(type, { approvalId: id, agentId, ...data }, { correlationId, test, actor });
}

export function save(books: Books, approval: Approval): Approval {
  books.wake(approval.id);
  if (approval.conversationId) books.wake(conversationTopic(approval.conversationId));
  return books.put(approvals, approval);
}

/** An order names its conversation freely, so the id is encoded to keep it from posing as another topic. */
export function conversationTopic(conversationId: string): string {
  return `chat:${encodeURIComponent(conversationId).slice(0, 50)}`;
}

/** Writes down an expiry that the clock has already made true. */
export function expireIfDue(books: Books, approval: Approval): Approval {
  if (statusAt(approval, books.now) === approval.status) return approval;
  recordAbout(books, approval, 'approval.expired', { expiresAt: approval.expiresAt }, 'system');
  return save(books, { ...approval, status: 'expired' });
}
