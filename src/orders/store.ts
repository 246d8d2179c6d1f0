import { Table } from '../db/table.ts';
import type { Instant } from '../kernel/time.ts';
import type { OrderView, Purchase } from '../schemas/orders.ts';

export interface Order extends Omit<OrderView, keyof Purchase> {
  accountId: string;
  seq: number;
  purchase: Purchase;
}

export const orders = new Table<Order>({
  name: 'orders',
  primaryKey: ['id'],
  columns: {
    id: 'text',
    accountId: 'text',
    seq: 'integer',
    agentId: 'text',
    reference: 'text',
    totalMinor: 'integer',
    refundedMinor: 'integer',
    currency: 'text',
    digest: 'text',
    approvalId: 'text',
    funding: 'text',
    test: 'boolean',
    correlationId: 'text',
    createdAt: 'text',
    purchase: 'json',
  },
  mutable: ['refundedMinor'],
});

export const orderById = orders.lookup({ by: ['id'] });
export const orderByReference = orders.lookup({ by: ['agentId', 'reference'] });

export function orderView(order: Order): OrderView {
  const {
    id,
    agentId,
    reference,
    totalMinor,
    refundedMinor,
    currency,
    digest,
    approvalId,
    funding,
    test,
    correlationId,
    createdAt,
  } = order;
  const { items, taxMinor, shippingMinor, merchant, recipient, note, metadata } = order.purchase;
  // biome-ignore format: one name a line would only be longer
  return {
    id, agentId, reference, totalMinor, refundedMinor, currency, items, taxMinor, shippingMinor, merchant, recipient,
    note, metadata, digest, approvalId, funding, test, correlationId, createdAt,
  };
}

export interface Refund {
  orderId: string;
  reference: string;
  id: string;
  accountId: string;
  seq: number;
  amountMinor: number;
  createdAt: Instant;
}

export const refunds = new Table<Refund>({
  name: 'refunds',
  primaryKey: ['orderId', 'reference'],
  columns: {
    orderId: 'text',
    reference: 'text',
    id: 'text',
    accountId: 'text',
    seq: 'integer',
    amountMinor: 'integer',
    createdAt: 'text',
  },
});

export const refundByReference = refunds.lookup({ by: ['orderId', 'reference'] });
