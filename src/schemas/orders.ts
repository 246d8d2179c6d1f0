import { z } from 'zod';
import { refusals } from '../kernel/refusal.ts';
import { sizes } from '../kernel/sizes.ts';
import { party } from './agents.ts';
import { sku } from './catalog.ts';
import {
  amountMinor,
  currency,
  id,
  instant,
  instantInput,
  jsonObject,
  note,
  pageQuery,
  reference,
  text,
} from './common.ts';

const quantity = z.int().min(1, 'A quantity must be at least 1.').max(sizes.quantity);

// One object rather than a union, so that an error names the field and not just "no alternative matched".
const requestedLine = z
  .strictObject({
    sku: sku.optional(),
    description: text(sizes.descriptionCharacters).optional(),
    unitPriceMinor: amountMinor.optional(),
    quantity,
  })
  .refine(
    (line) =>
      (line.sku === undefined) === (line.description !== undefined) &&
      (line.sku === undefined) === (line.unitPriceMinor !== undefined),
    'A line is either {sku, quantity}, which the catalog prices, or {description, unitPriceMinor, quantity}.',
  )
  .describe('A catalog line {sku, quantity}, or a stated line {description, unitPriceMinor, quantity}.');
export type RequestedLine = z.output<typeof requestedLine>;

export const orderRequest = z
  .strictObject({
    reference: reference.describe('Unique for this agent. Send the same one again to retry or to resume.'),
    currency,
    expectedTotalMinor: amountMinor,
    items: z.array(requestedLine).min(1).max(sizes.orderLines),
    merchant: party.optional().describe('Who is paid.'),
    recipient: party.optional().describe('Who receives.'),
    note: note.optional(),
    metadata: jsonObject.optional(),
    taxMinor: amountMinor.optional(),
    shippingMinor: amountMinor.optional(),
    quoteExpiresAt: instantInput.optional().describe("The seller's deadline. It can only shorten an approval's life."),
    conversationId: id.optional(),
    approvalId: id.optional(),
  })
  .meta({ id: 'OrderRequest' });
export type OrderRequest = z.output<typeof orderRequest>;

export const quoteRequest = orderRequest.partial({ expectedTotalMinor: true, reference: true });
export type QuoteRequest = z.output<typeof quoteRequest>;

export const pricedLine = z
  .object({
    sku: sku.optional().describe('On a catalog line.'),
    name: z.string().optional().describe('On a catalog line.'),
    description: z.string().optional().describe("On a stated line, whose price is the agent's claim."),
    unitPriceMinor: amountMinor,
    quantity,
    totalMinor: amountMinor,
  })
  .meta({ id: 'PricedLine' });
export type PricedLine = z.output<typeof pricedLine>;

/** What is being bought, as a principal is shown it. */
export const purchase = z.object({
  items: z.array(pricedLine),
  taxMinor: amountMinor,
  shippingMinor: amountMinor,
  merchant: z.string().nullable(),
  recipient: z.string().nullable(),
  note: z.string().nullable(),
  metadata: jsonObject.nullable(),
});
export type Purchase = z.output<typeof purchase>;

export const order = z
  .object({
    id,
    agentId: id,
    reference,
    totalMinor: amountMinor,
    refundedMinor: amountMinor,
    currency,
    ...purchase.shape,
    digest: z.string(),
    approvalId: id.nullable(),
    funding: z.enum(['wallet', 'external', 'none']).describe('"none" for a test order.'),
    test: z.boolean(),
    correlationId: id,
    createdAt: instant,
  })
  .meta({ id: 'Order' });
export type OrderView = z.output<typeof order>;

export const placedOrder = order.extend({ replayed: z.boolean() });
export type PlacedOrder = z.output<typeof placedOrder>;

export const ordersQuery = pageQuery.extend({ agentId: id.optional(), reference: reference.optional() });
export type OrdersQuery = z.output<typeof ordersQuery>;

export const quote = z
  .object({
    totalMinor: amountMinor.nullable().describe('Null when the order is refused before it can be priced.'),
    currency,
    items: z.array(pricedLine),
    outcome: z.enum(['allowed', ...(Object.keys(refusals) as [keyof typeof refusals])]),
    detail: z.string().optional().describe('Why, when the outcome is not "allowed".'),
  })
  .meta({ id: 'Quote' });
export type Quote = z.output<typeof quote>;

export const refund = z
  .object({
    id,
    orderId: id,
    reference,
    amountMinor,
    currency,
    replayed: z.boolean(),
    createdAt: instant,
  })
  .meta({ id: 'Refund' });
export type RefundResult = z.output<typeof refund>;

export const receipt = z.object({ receipt: z.string().describe('An ES256 JWT.') });
