import type { Hints } from '../db/decide-batch.ts';
import { gateHints } from '../gate/hints.ts';
import { recordRefusal } from '../gate/record-refusal.ts';
import { newId } from '../kernel/ids.ts';
import type { Caller } from '../kernel/origin.ts';
import { Refusal, type RefusalCode } from '../kernel/refusal.ts';
import type { OrderRequest, PlacedOrder, Quote, QuoteRequest } from '../schemas/orders.ts';
import type { Services } from '../services.ts';
import { latestEntry } from '../wallet/store.ts';
import { decideOrder, type OrderToDecide } from './decide-order.ts';
import { priceOrder, priceWants } from './price-order.ts';
import { orderByReference } from './store.ts';

function orderHints(caller: Caller, { reference, approvalId, expectedTotalMinor, items }: OrderToDecide): Hints {
  const wants = [
    orderByReference.of(caller.actor, reference),
    latestEntry.of(caller.accountId),
    ...priceWants(caller.accountId, items),
  ];
  const hints = gateHints(caller, { kind: 'order', reference, approvalId, amountMinor: expectedTotalMinor }, wants);
  hints.lines = items.length;
  return hints;
}

export function placeOrder(services: Services, caller: Caller, request: OrderRequest): Promise<PlacedOrder | Refusal> {
  return services.writer.run(
    caller,
    async (books) => {
      const result = await decideOrder(books, services, caller, request);
      return result instanceof Refusal ? recordRefusal(books, 'order', result, request) : result;
    },
    orderHints(caller, request),
  );
}

// An agent that may not order at all gets no prices either.
const refusedOutright: RefusalCode[] = ['forbidden', 'ip_blocked'];

/** Decides the order for real in a snapshot, and throws the writes away. */
export function quoteOrder(
  services: Services,
  caller: Caller,
  { reference = newId('quote'), ...rest }: QuoteRequest,
): Promise<Quote | Refusal> {
  const request = { reference, ...rest };
  const { currency } = request;
  return services.writer.preview(
    caller,
    async (books): Promise<Quote | Refusal> => {
      const result = await decideOrder(books, services, caller, request);
      if (!(result instanceof Refusal))
        return { totalMinor: result.totalMinor, currency, items: result.items, outcome: 'allowed' };
      if (refusedOutright.includes(result.code)) return result;
      const priced = result.evidence.field === 'currency' ? result : priceOrder(books, request);
      const { totalMinor, purchase } =
        priced instanceof Refusal ? { totalMinor: null, purchase: { items: [] } } : priced;
      const detail =
        result.code === 'approval_required' ? 'A person must approve this order before it is placed.' : result.detail;
      return { totalMinor, currency, items: purchase.items, outcome: result.code, detail };
    },
    orderHints(caller, request),
  );
}
