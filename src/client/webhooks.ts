import { Webhook } from 'standardwebhooks';
import type { PageQuery } from '../schemas/common.ts';
import type { NewWebhook, WebhookChanges, WebhookEvent, WebhookView, WebhookWithSecret } from '../schemas/webhooks.ts';
import { VerificationError } from './errors.ts';
import { type CallOptions, type Listing, path, type Transport } from './transport.ts';

export class Webhooks {
  constructor(private readonly http: Transport) {}

  create(webhook: NewWebhook, options?: CallOptions): Promise<WebhookWithSecret> {
    return this.http.json('POST', '/v1/webhooks', { ...options, json: webhook });
  }

  list(query?: Partial<PageQuery>, options?: CallOptions): Listing<WebhookView> {
    return this.http.list('/v1/webhooks', query, options);
  }

  get(id: string, options?: CallOptions): Promise<WebhookView> {
    return this.http.json('GET', path`/v1/webhooks/${id}`, options);
  }

  update(id: string, changes: WebhookChanges, options?: CallOptions): Promise<WebhookView> {
    return this.http.json('PATCH', path`/v1/webhooks/${id}`, { ...options, json: changes });
  }

  remove(id: string, options?: CallOptions): Promise<WebhookView> {
    return this.http.json('DELETE', path`/v1/webhooks/${id}`, options);
  }

  rotateSecret(id: string, options?: CallOptions): Promise<WebhookWithSecret> {
    return this.http.json('POST', path`/v1/webhooks/${id}/secret`, options);
  }

  retry(id: string, options?: CallOptions): Promise<WebhookView> {
    return this.http.json('POST', path`/v1/webhooks/${id}/retry`, { ...options, repeatable: true });
  }
}

/** Gives the event, or throws `VerificationError`. Pass the body as it arrived, before any JSON parser. */
export function verifyWebhook(
  body: string | Buffer,
  headers: Headers | Record<string, string | string[] | undefined>,
  secret: string,
): WebhookEvent {
  const webhook = new Webhook(secret);
  const fields = headers instanceof Headers ? Object.fromEntries(headers) : headers;
  try {
    return webhook.verify(body, fields as Record<string, string>) as WebhookEvent;
  } catch (cause) {
    throw new VerificationError(`The delivery does not verify: ${(cause as Error).message}`, { cause });
  }
}
