import { coversAmount } from '../approvals/verify-approval.ts';
import type { Books } from '../db/books.ts';
import { admit } from '../gate/admit.ts';
import { clear, settle } from '../gate/clear.ts';
import { approvalForReference, refuseOtherRequest, refuseRejectedReference } from '../gate/reference.ts';
import { differingFields } from '../kernel/digest.ts';
import { newId } from '../kernel/ids.ts';
import { formatMoney } from '../kernel/money.ts';
import type { Caller } from '../kernel/origin.ts';
import { Refusal } from '../kernel/refusal.ts';
import { fundingOf } from '../mandates/budget.ts';
import type { PlacedOrder, QuoteRequest } from '../schemas/orders.ts';
import type { Services } from '../services.ts';
import { draftEntry, entryFacts, postEntry } from '../wallet/ledger.ts';
import { refuseOutsideMandate } from './check-mandate.ts';
import { orderPassage } from './passage.ts';
import { type Priced, particularsOf, priceOrder } from './price-order.ts';
import { type Order, orderByReference, orders, orderView } from './store.ts';

/** Only a quote may leave `expectedTotalMinor` out. */
export type OrderToDecide = QuoteRequest & { reference: string };

/** The order gate: its checks in the documented order, then its writes. Quotes run this too, and store nothing. */
export async function decideOrder(
  books: Books,
  services: Services,
  caller: Caller,
  request: OrderToDecide,
): Promise<PlacedOrder | Refusal> {
  const standing = await admit(books, caller, 'order');
  if (standing instanceof Refusal) return standing;
  const { account, agent } = standing;
  const { reference, currency } = request;

  const placed = await books.one(orderByReference.of(agent.id, reference));
  if (placed) return replay(placed, request);
  const refusal = (await refuseRejectedReference(books, 'order', request)) ?? refuseOutsideMandate(standing, request);
  if (refusal) return refusal;

  const priced = priceOrder(books, request);
  if (priced instanceof Refusal) return priced;
  const { purchase, totalMinor } = priced;
  if (totalMinor !== (request.expectedTotalMinor ?? totalMinor)) return refusePriceChange(books, request, priced);

  const passage = orderPassage(account, request, priced);
  const approval = await clear(books, services, standing, passage);
  if (approval instanceof Refusal) return approval;

  const id = newId('ord');
  const funding = fundingOf(account, agent);
  const isDebited = funding === 'wallet' && totalMinor > 0;
  const debit = isDebited
    ? await draftEntry(books, { type: 'debit', amountMinor: -totalMinor, reference, orderId: id }, currency)
    : null;
  if (debit instanceof Refusal) return debit;

  await settle(books, approval, id, totalMinor);
  const { id: agentId, test } = agent;
  const { digest } = passage;
  const approvalId = approval?.id ?? null;
  const { correlationId } = approval ?? caller;
  const seq = books.record(
    'order.placed',
    { orderId: id, agentId, reference, totalMinor, currency, digest, approvalId, funding, entry: entryFacts(debit) },
    { correlationId, test },
  );
  if (debit) postEntry(books, debit, seq);
  // biome-ignore format: one name a line would only be longer
  const order = books.put(orders, {
    id, accountId: account.id, seq, agentId, reference, totalMinor, refundedMinor: 0, currency, digest, approvalId,
    funding, test, correlationId, createdAt: books.now, purchase,
  });
  return Object.assign(orderView(order), { replayed: false });
}

/** Compares with what was stored and not with the catalog, whose prices and names may have moved since. */
function replay(order: Order, request: OrderToDecide): PlacedOrder | Refusal {
  const { currency, items, expectedTotalMinor = order.totalMinor } = request;
  const differences = differingFields(
    { currency, expectedTotalMinor, items, ...particularsOf(request) },
    {
      ...order.purchase,
      currency: order.currency,
      expectedTotalMinor: order.totalMinor,
      items: order.purchase.items.map(({ sku, description, unitPriceMinor, quantity }) =>
        sku === undefined ? { description, unitPriceMinor, quantity } : { sku, quantity },
      ),
    },
  );
  return (
    refuseOtherRequest(differences, order.approvalId, request.approvalId) ?? { ...orderView(order), replayed: true }
  );
}

async function refusePriceChange(
  books: Books,
  request: OrderToDecide,
  { purchase, totalMinor }: Priced,
): Promise<Refusal> {
  const { expectedTotalMinor = 0, currency, reference } = request;
  const evidence = { totalMinor, expectedTotalMinor, items: purchase.items };
  const fact = `The total is ${formatMoney(totalMinor, currency)}, not ${formatMoney(expectedTotalMinor, currency)}.`;
  const approval = await books.one(approvalForReference(books.origin, 'order', reference));
  if (approval?.status !== 'approved' || coversAmount(approval, totalMinor)) {
    return new Refusal(
      'price_changed',
      `${fact} To accept it, send the order again with that expectedTotalMinor.`,
      evidence,
    );
  }
  const detail = `${fact} That is more than was approved, so a person would have to approve again.`;
  return new Refusal('price_changed', detail, { ...evidence, approvalId: approval.id, next: 'escalate' });
}
