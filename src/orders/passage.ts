import type { Account } from '../accounts/store.ts';
import type { Passage } from '../gate/clear.ts';
import { differingFields, digestOf } from '../kernel/digest.ts';
import type { OrderRequest, Purchase } from '../schemas/orders.ts';
import type { Priced } from './price-order.ts';
import { marksToAvoid, marksToLeave } from './rejection-marks.ts';

/** What is being bought. Prices are not in it: the amount is bound beside it. */
function boundFields(
  reference: string,
  currency: string,
  { merchant, recipient, note, metadata, items }: Purchase,
): object {
  const lines = items.map(({ sku, name, description, quantity }) =>
    sku === undefined ? { description, quantity } : { sku, name, quantity },
  );
  return { kind: 'order', reference, currency, merchant, recipient, note, metadata, items: lines };
}

export function orderDigest(reference: string, currency: string, purchase: Purchase): string {
  return digestOf(boundFields(reference, currency, purchase));
}

export function orderPassage(
  account: Account,
  request: Omit<OrderRequest, 'expectedTotalMinor'>,
  { purchase, totalMinor }: Priced,
): Passage {
  const { reference, currency } = request;
  return {
    shown: { kind: 'order', subject: purchase },
    reference,
    digest: orderDigest(reference, currency, purchase),
    amountMinor: totalMinor,
    approvalId: request.approvalId,
    triggers: [],
    marksToAvoid: () => marksToAvoid(purchase),
    marksToLeave: () => marksToLeave(purchase),
    differences: (approval) =>
      approval.kind === 'order'
        ? differingFields(
            boundFields(reference, currency, purchase),
            boundFields(approval.reference, approval.currency, approval.subject),
          )
        : ['kind'],
    ttlSeconds: account.orderApprovalTtlSeconds,
    quoteExpiresAt: request.quoteExpiresAt,
    conversationId: request.conversationId ?? null,
    findHostId: async () => null,
  };
}
