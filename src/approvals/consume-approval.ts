import type { Books } from '../db/books.ts';
import type { Approval } from './store.ts';
import { recordAbout, save } from './transition.ts';

/** Commits with the order or go-ahead that uses it. */
export function consumeApproval(
  books: Books,
  approval: Approval,
  consumedBy: string,
  chargedMinor: number | null,
): void {
  const { kind, amountMinor, currency } = approval;
  recordAbout(books, approval, 'approval.consumed', { [`${kind}Id`]: consumedBy, amountMinor, chargedMinor, currency });
  save(books, { ...approval, status: 'consumed', consumedAt: books.now, consumedBy, chargedMinor });
}
