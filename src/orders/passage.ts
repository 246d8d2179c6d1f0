import type { Account } from '../accounts/store.ts';
import type { Passage } from '../gate/clear.ts';
import { differingFields, digestOf } from '../kernel/digest.ts';
import type { OrderRequest, Purchase } from '../schemas/orders.ts';
import { comparable } from './check-mandate.ts';
import type { Priced } from './price-order.ts';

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

const skuMark = (sku: string): string => `sku ${sku}`;
const itemMark = (label: string): string => `item ${comparable(label)}`;
const merchantMarks = (merchant: string | null): string[] =>
  merchant === null ? [] : [`merchant ${comparable(merchant)}`];

/** A catalog line leaves its name too, so that it cannot come back as a stated line. */
function marksToLeave({ items, merchant }: Purchase): string[] {
  const marks = items.flatMap(({ sku, name, description }) => [
    ...(sku === undefined ? [] : [skuMark(sku)]),
    itemMark(name ?? description ?? ''),
  ]);
  return [...new Set([...marks, ...merchantMarks(merchant)])];
}

function marksToAvoid({ items, merchant }: Purchase): string[] {
  const marks = items.map(({ sku, description = '' }) => (sku === undefined ? itemMark(description) : skuMark(sku)));
  return items.some(({ sku }) => sku === undefined) ? [...marks, ...merchantMarks(merchant)] : marks;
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
    hostId: null,
  };
}
