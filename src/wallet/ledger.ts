import type { Books } from '../db/books.ts';
import { newId } from '../kernel/ids.ts';
import { formatMoney } from '../kernel/money.ts';
import { invalidField, Refusal } from '../kernel/refusal.ts';
import { balanceOf, type WalletEntry, walletEntries } from './store.ts';

export type Movement = Pick<WalletEntry, 'type' | 'amountMinor' | 'reference' | 'orderId'>;

/** An entry that the wallet can bear, waiting for the number of the event that records it. */
export type DraftEntry = Omit<WalletEntry, 'seq'>;

/** Writes nothing, so that a use case can finish its checks before its first write. */
export async function draftEntry(books: Books, movement: Movement, currency: string): Promise<DraftEntry | Refusal> {
  const balanceMinor = (await balanceOf(books, books.accountId)) + movement.amountMinor;
  if (balanceMinor < 0) {
    const detail = `The wallet is ${formatMoney(-balanceMinor, currency)} short. An owner must add funds.`;
    return new Refusal('insufficient_funds', detail, { shortfallMinor: -balanceMinor });
  }
  if (!Number.isSafeInteger(balanceMinor))
    return invalidField('amountMinor', 'The balance would be too large to keep exactly.');
  const { type, amountMinor, reference, orderId } = movement;
  return {
    accountId: books.accountId,
    id: newId('ent'),
    type,
    amountMinor,
    balanceMinor,
    reference,
    orderId,
    createdAt: books.now,
  };
}

/** How an entry appears in its event, as `data.entry`. */
export function entryFacts(draft: DraftEntry | null): { id: string; amountMinor: number; balanceMinor: number } | null {
  return draft && { id: draft.id, amountMinor: draft.amountMinor, balanceMinor: draft.balanceMinor };
}

export function postEntry(books: Books, draft: DraftEntry, seq: number): WalletEntry {
  return books.put(walletEntries, { seq, ...draft });
}
