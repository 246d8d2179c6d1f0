import { z } from 'zod';
import { id, instant } from './common.ts';

const url = z
  .url({ protocol: /^https?$/, error: 'Give a URL such as https://shop.example.com/countersign.', abort: true })
  .max(2000)
  .refine(
    (text) => !new URL(text).username && !new URL(text).password,
    'Leave the password out: deliveries are signed.',
  );

const types = z
  .array(z.string().max(100))
  .min(1, 'Name at least one event type, such as order.placed.')
  .max(100)
  .describe('Event types, such as order.placed, order.* or *. Only those that start with "test." match test events.');

const nextSeq = z.int().min(0).describe('Every matching event before this number has been dealt with.');

export const newWebhook = z.strictObject({ url, types });
export type NewWebhook = z.output<typeof newWebhook>;

export const webhookChanges = z.strictObject({ url, types, paused: z.boolean(), nextSeq }).partial();
export type WebhookChanges = z.output<typeof webhookChanges>;

export const webhook = z
  .object({
    id,
    url: z.string(),
    types,
    status: z.enum(['active', 'failing', 'paused']),
    nextSeq,
    lastDeliveredAt: instant.nullable(),
    failure: z
      .object({ attempts: z.int(), error: z.string(), since: instant, nextAttemptAt: instant })
      .nullable()
      .describe('Why event nextSeq has not been delivered. Later events wait behind it.'),
    previousSecretExpiresAt: instant.nullable().describe('Until then, the secret before the last rotation signs too.'),
    createdAt: instant,
  })
  .meta({ id: 'Webhook' });
export type WebhookView = z.output<typeof webhook>;

export const webhookWithSecret = webhook.extend({
  secret: z.string().describe('Verifies deliveries. It is shown only this once.'),
});
export type WebhookWithSecret = z.output<typeof webhookWithSecret>;

/** The body of a delivery: an audit event, its account, and its time under the name that Standard Webhooks uses. */
export const webhookEvent = z
  .object({
    seq: z.int(),
    type: z.string(),
    at: instant,
    timestamp: instant,
    accountId: id,
    actor: z.string(),
    correlationId: id,
    data: z.record(z.string(), z.unknown()),
  })
  .meta({ id: 'WebhookEvent' });
export type WebhookEvent = z.output<typeof webhookEvent>;
