import type { Books } from '../db/books.ts';
import { newId } from '../kernel/ids.ts';
import { formatMoney } from '../kernel/money.ts';
import { invalidField, notFound, Refusal } from '../kernel/refusal.ts';
import type { RefundResult } from '../schemas/orders.ts';
import type { Transfer } from '../schemas/wallet.ts';
import { draftEntry, entryFacts, postEntry } from '../wallet/ledger.ts';
import { orderById, orders, refundByReference, refunds } from './store.ts';

/** Restores the wallet if the wallet paid, and never a limit: otherwise buying and refunding would spend for ever. */
export async function refundOrder(
  books: Books,
  orderId: string,
  { amountMinor, reference }: Transfer,
): Promise<RefundResult | Refusal> {
  const order = await books.own(orderById.of(orderId));
  if (!order) return notFound('order');
  const { currency, correlationId, test } = order;
  const facts = { orderId, reference, amountMinor, currency };
  const earlier = await books.one(refundByReference.of(orderId, reference));
  if (earlier?.amountMinor === amountMinor)
    return { id: earlier.id, ...facts, replayed: true, createdAt: earlier.createdAt };
  if (earlier)
    return new Refusal('reference_conflict', 'A refund of another amount has this reference.', {
      fields: ['amountMinor'],
    });

  const refundableMinor = order.totalMinor - order.refundedMinor;
  if (amountMinor > refundableMinor) {
    return invalidField(
      'amountMinor',
      `Only ${formatMoney(refundableMinor, currency)} of this order is left to refund.`,
    );
  }
  const entry =
    order.funding === 'wallet'
      ? await draftEntry(books, { type: 'refund', amountMinor, reference, orderId }, currency)
      : null;
  if (entry instanceof Refusal) return entry;

  const id = newId('rfd');
  const seq = books.record(
    'order.refunded',
    { refundId: id, ...facts, entry: entryFacts(entry) },
    { correlationId, test },
  );
  if (entry) postEntry(books, entry, seq);
  books.put(orders, { ...order, refundedMinor: order.refundedMinor + amountMinor });
  books.put(refunds, { orderId, reference, id, accountId: books.accountId, seq, amountMinor, createdAt: books.now });
  return { id, ...facts, replayed: false, createdAt: books.now };
}
