import { agentById, agents } from '../accounts/store.ts';
import type { Database } from '../db/database.ts';
import { given, readPage } from '../db/paging.ts';
import type { Caller } from '../kernel/origin.ts';
import { notFound, type Refusal } from '../kernel/refusal.ts';
import type { Page } from '../schemas/common.ts';
import type { OrdersQuery } from '../schemas/orders.ts';
import type { Keyring } from '../signing/keyring.ts';
import { type Order, orderById, orders } from './store.ts';

export async function findOrder(db: Database, caller: Caller, orderId: string): Promise<Order | Refusal> {
  const order = await db.own(caller.accountId, orderById.of(orderId));
  return order && (caller.role !== 'agent' || order.agentId === caller.actor) ? order : notFound('order');
}

export async function listOrders(
  db: Database,
  accountId: string,
  { agentId, reference, ...page }: OrdersQuery,
): Promise<Page<Order>> {
  if (agentId !== undefined && !(await db.own(accountId, agentById.of(agentId)))) return { data: [], nextCursor: null };
  return readPage(db, orders, page, (query) => {
    if (agentId !== undefined) return query.where(given({ agentId, reference }));
    if (reference === undefined) return query.where({ accountId });
    // References are indexed by agent.
    return query.where({ reference }).whereIn('agentId', db.sql(agents.name).select('id').where({ accountId }));
  });
}

/** Holds all that is needed to pay for the order and ship it. */
export function signReceipt(keyring: Keyring, order: Order): string {
  const { id, agentId, accountId, reference, totalMinor, currency, digest, approvalId, funding, purchase } = order;
  const claims = {
    jti: id,
    sub: agentId,
    accountId,
    orderId: id,
    reference,
    totalMinor,
    currency,
    digest,
    approvalId,
    funding,
    ...purchase,
  };
  return keyring.sign(order.test ? 'test-receipt' : 'receipt', claims, order.createdAt);
}
