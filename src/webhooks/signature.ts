import { createHmac, hash } from 'node:crypto';
import type { Instant } from '../kernel/time.ts';
import { type Keyring, toEpochSeconds } from '../signing/keyring.ts';
import type { Webhook } from './store.ts';

function signingKey(keyring: Keyring, { id }: Webhook, secretId: string): Buffer {
  return Buffer.from(keyring.derive('webhook', id, secretId));
}

export function secretOf(keyring: Keyring, webhook: Webhook): string {
  return `whsec_${signingKey(keyring, webhook, webhook.secretId).toString('base64')}`;
}

export function overlappingSecret({ previousSecret }: Webhook, now: Instant): Webhook['previousSecret'] {
  return previousSecret && previousSecret.expiresAt > now ? previousSecret : null;
}

/** The headers of Standard Webhooks. */
export function signedHeaders(keyring: Keyring, webhook: Webhook, body: string, now: Instant): Record<string, string> {
  // Not made from `seq`: after a restore a new event can have an old number, and must not be taken for a repeat.
  const id = `evt_${hash('sha256', body).slice(0, 32)}`;
  const timestamp = String(toEpochSeconds(now));
  const signatures = [webhook, overlappingSecret(webhook, now)]
    .filter((secret) => secret !== null)
    .map(({ secretId }) => createHmac('sha256', signingKey(keyring, webhook, secretId)))
    .map((hmac) => `v1,${hmac.update(`${id}.${timestamp}.${body}`).digest('base64')}`);
  return { 'webhook-id': id, 'webhook-timestamp': timestamp, 'webhook-signature': signatures.join(' ') };
}
