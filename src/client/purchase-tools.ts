import { z } from 'zod';
import { formatMoney } from '../kernel/money.ts';
import { sizes } from '../kernel/sizes.ts';
import type { Budget } from '../schemas/agents.ts';
import type { ApprovalStatus, ApprovalView } from '../schemas/approvals.ts';
import type { CatalogItem } from '../schemas/catalog.ts';
import { amountMinor, id, type Page } from '../schemas/common.ts';
import { type OrderRequest, orderRequest, type PlacedOrder, type Quote, type QuoteRequest } from '../schemas/orders.ts';
import type { ModelResult } from './model-results.ts';
import type { CallOptions } from './transport.ts';

/** The part of the client that these tools need. A refusal is thrown, as `errorFrom(problem)`. */
export interface Purchasing {
  me(options?: CallOptions): Promise<Budget>;
  catalog: { list(query: { q?: string; limit: number }, options?: CallOptions): Promise<Page<CatalogItem>> };
  orders: {
    quote(order: QuoteRequest, options?: CallOptions): Promise<Quote>;
    create(order: OrderRequest, options?: CallOptions): Promise<PlacedOrder>;
  };
  approvals: {
    get(id: string, options?: CallOptions & { wait?: number }): Promise<ApprovalView>;
    cancel(id: string, options?: CallOptions): Promise<ApprovalView>;
  };
}

/** `Supplied` is what the caller adds to the model's input. `run` throws refusals: see `resultOfError`. */
export interface PurchaseTool<Schema extends z.ZodObject = z.ZodObject, Supplied = unknown> {
  name: string;
  description: string;
  inputSchema: Schema;
  readOnly: boolean;
  run(client: Purchasing, input: z.output<Schema> & Supplied, options?: CallOptions): Promise<ModelResult>;
}

function define<Schema extends z.ZodObject>(tool: PurchaseTool<Schema>): PurchaseTool<Schema> {
  return tool;
}

const rowsShown = 20;
const units = 'Amounts are whole minor units: 1618 is 16.18 in USD.';
const basket = orderRequest.pick({
  currency: true,
  items: true,
  merchant: true,
  recipient: true,
  note: true,
  taxMinor: true,
  shippingMinor: true,
});
const order = basket.extend({ expectedTotalMinor: amountMinor.describe('The total that you expect to pay.') });

export const searchCatalog = define({
  name: 'search_catalog',
  description: `Find items that can be ordered, with their SKUs and prices. ${units}`,
  inputSchema: z.strictObject({
    query: z.string().max(sizes.nameCharacters).optional().describe('Words of a name, or a SKU. Leave out to browse.'),
  }),
  readOnly: true,
  async run(client, { query }, options) {
    const { data, nextCursor } = await client.catalog.list({ q: query || undefined, limit: rowsShown }, options);
    const items = data.map(({ sku, name, unitPriceMinor }) => ({ sku, name, unitPriceMinor }));
    return { status: 'ok', items, ...(nextCursor !== null && { message: 'There are more. Narrow the query.' }) };
  },
});

export const getBudget = define({
  name: 'get_budget',
  description: `Read your currency, what you may buy, the total from which a person must approve, and what is left of each limit. ${units}`,
  inputSchema: z.strictObject({}),
  readOnly: true,
  async run(client, _input, options) {
    const { currency, thresholdMinor, balanceMinor, limits, mandate, test, suspended } = await client.me(options);
    const { purpose, merchants, recipients, statedPrices } = mandate;
    const terms = { purpose, merchants, recipients, statedPrices };
    return { status: 'ok', currency, thresholdMinor, balanceMinor, limits, ...terms, test, suspended };
  },
});

export const quoteOrder = define({
  name: 'quote_order',
  description: `Get an order's total, and learn whether it is allowed or needs approval. Nothing is bought and nobody is asked. ${units}`,
  // A model often sends the very arguments that it will order with.
  inputSchema: order
    .extend({ reference: orderRequest.shape.reference })
    .partial({ reference: true, expectedTotalMinor: true }),
  readOnly: true,
  async run(client, input, options) {
    const { outcome, totalMinor, currency, items, detail } = await client.orders.quote(input, options);
    const message =
      outcome === 'approval_required' ? 'Call place_order, which will ask a person to approve it.' : detail;
    const lines = items.length <= rowsShown && { items };
    return { status: 'ok', outcome, totalMinor, currency, ...lines, ...(message && { message }) };
  },
});

export const placeOrder: PurchaseTool<
  typeof order,
  Pick<OrderRequest, 'reference' | 'approvalId' | 'conversationId'>
> = {
  name: 'place_order',
  description: `Buy items. A person may have to approve the order first. Never split an order to avoid that. ${units}`,
  inputSchema: order,
  readOnly: false,
  async run(client, input, options) {
    const { id: orderId, totalMinor, currency, replayed, test } = await client.orders.create(input, options);
    const fact = `The order for ${formatMoney(totalMinor, currency)} ${replayed ? 'had already been' : 'was'} placed.`;
    const message = `${fact}${test ? ' It is a test, so nothing was bought.' : ''} Do not order it again.`;
    return { status: 'placed', message, orderId, totalMinor, currency, replayed, test };
  },
};

const afterStatus: Record<ApprovalStatus, string> = {
  pending: 'Nobody has decided yet. Wait again, or tell the user and give them the approvalUrl.',
  approved:
    'A person approved it. Repeat the original call with the same arguments, confirm: true and this approvalId.',
  rejected: 'A person said no. Stop and tell the user. Do not try another way to do the same thing.',
  expired: 'It expired before it was used. Ask again only if the user still wants it.',
  cancelled: 'It is cancelled, and nothing was done.',
  consumed: 'It has been used. Do not repeat the call.',
};

function approvalResult({ status, approvalId, approvalUrl, reason }: ApprovalView): ModelResult {
  const named = status === 'pending' ? 'pending_confirmation' : status;
  return { status: named, message: afterStatus[status], approvalId, approvalUrl, ...(reason && { reason }) };
}

export const waitForApproval = define({
  name: 'wait_for_approval',
  description: "Wait for a person's decision. It returns as soon as they decide, and cannot decide for them.",
  inputSchema: z.strictObject({
    approvalId: id,
    seconds: z.number().min(0).max(sizes.waitSeconds).optional().describe('How long to wait. Default 30.'),
  }),
  readOnly: true,
  run: async (client, { approvalId, seconds = 30 }, options) =>
    approvalResult(await client.approvals.get(approvalId, { ...options, wait: seconds })),
});

export const cancelApproval = define({
  name: 'cancel_approval',
  description: 'Withdraw a request for approval that is no longer needed.',
  inputSchema: z.strictObject({ approvalId: id }),
  readOnly: false,
  run: async (client, { approvalId }, options) => approvalResult(await client.approvals.cancel(approvalId, options)),
});
