import { accountOf } from '../accounts/store.ts';
import type { Books } from '../db/books.ts';
import { Refusal } from '../kernel/refusal.ts';
import type { CreditResult, Transfer } from '../schemas/wallet.ts';
import { draftEntry, entryFacts, postEntry } from './ledger.ts';
import { creditByReference, entryView } from './store.ts';

export async function creditWallet(
  books: Books,
  { amountMinor, reference }: Transfer,
): Promise<CreditResult | Refusal> {
  const { currency } = await accountOf(books, books.accountId);
  const earlier = await books.one(creditByReference.of(books.accountId, reference));
  if (earlier?.amountMinor === amountMinor) return { ...entryView(earlier, currency), replayed: true };
  if (earlier) {
    return new Refusal('reference_conflict', 'A credit of another amount has this reference.', {
      fields: ['amountMinor'],
    });
  }

  const draft = await draftEntry(books, { type: 'credit', amountMinor, reference, orderId: null }, currency);
  if (draft instanceof Refusal) return draft;
  const seq = books.record('wallet.credited', { amountMinor, currency, reference, entry: entryFacts(draft) });
  return { ...entryView(postEntry(books, draft, seq), currency), replayed: false };
}
