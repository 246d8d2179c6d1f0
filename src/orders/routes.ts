import { mapPage } from '../db/paging.ts';
import { refuseMalformed } from '../gate/record-refusal.ts';
import { gateRefusalCodes } from '../gate/refusal-codes.ts';
import { createdUnlessReplayed, type Route, route } from '../http/route.ts';
import { Refusal } from '../kernel/refusal.ts';
import { byId, pageOf } from '../schemas/common.ts';
import {
  order,
  orderRequest,
  ordersQuery,
  placedOrder,
  quote,
  quoteRequest,
  receipt,
  refund,
} from '../schemas/orders.ts';
import { transfer } from '../schemas/wallet.ts';
import type { Services } from '../services.ts';
import { placeOrder, quoteOrder } from './place-order.ts';
import { findOrder, listOrders, signReceipt } from './read-orders.ts';
import { refundOrder } from './refund-order.ts';
import { orderView } from './store.ts';

export function orderRoutes(services: Services): Route[] {
  const { db, writer, keyring } = services;
  return [
    route({
      name: 'placeOrder',
      method: 'post',
      path: '/v1/orders',
      summary: 'Place an order, or be told that a person must approve it',
      roles: ['agent'],
      body: orderRequest,
      statuses: [201, 200],
      response: placedOrder,
      refusals: [...gateRefusalCodes, 'outside_mandate', 'unknown_item', 'price_changed', 'insufficient_funds'],
      keyCheckedByWriter: true,
      onMalformed: (caller, refusal) => refuseMalformed(writer, caller, 'order', refusal),
      handle: async ({ caller, body }) => createdUnlessReplayed(await placeOrder(services, caller, body)),
    }),
    route({
      name: 'quoteOrder',
      method: 'post',
      path: '/v1/quotes',
      summary: 'Price an order and say what it would get, storing nothing',
      roles: ['agent'],
      body: quoteRequest,
      response: quote,
      handle: ({ caller, body }) => quoteOrder(services, caller, body),
    }),
    route({
      name: 'listOrders',
      method: 'get',
      path: '/v1/orders',
      summary: 'List orders, newest first; an agent sees its own',
      roles: ['agent', 'admin', 'auditor'],
      query: ordersQuery,
      response: pageOf(order),
      async handle({ caller, query }) {
        const agentId = caller.role === 'agent' ? caller.actor : query.agentId;
        if (agentId !== (query.agentId ?? agentId)) return { data: [], nextCursor: null };
        return mapPage(await listOrders(db, caller.accountId, { ...query, agentId }), orderView);
      },
    }),
    route({
      name: 'getOrder',
      method: 'get',
      path: '/v1/orders/:id',
      summary: 'Read an order',
      roles: ['agent', 'admin', 'auditor'],
      params: byId,
      response: order,
      async handle({ caller, params }) {
        const found = await findOrder(db, caller, params.id);
        return found instanceof Refusal ? found : orderView(found);
      },
    }),
    route({
      name: 'getReceipt',
      method: 'get',
      path: '/v1/orders/:id/receipt',
      summary: "Read an order's signed receipt",
      roles: ['agent', 'admin', 'auditor'],
      params: byId,
      response: receipt,
      async handle({ caller, params }) {
        const found = await findOrder(db, caller, params.id);
        return found instanceof Refusal ? found : { receipt: signReceipt(keyring, found) };
      },
    }),
    route({
      name: 'refundOrder',
      method: 'post',
      path: '/v1/orders/:id/refunds',
      summary: 'Refund all or part of an order, once for each reference',
      roles: ['admin'],
      params: byId,
      body: transfer,
      statuses: [201, 200],
      response: refund,
      refusals: ['reference_conflict'],
      handle: async ({ caller, params, body }) =>
        createdUnlessReplayed(await writer.run(caller, (books) => refundOrder(books, params.id, body))),
    }),
  ];
}
