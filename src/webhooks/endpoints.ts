import type { Books } from '../db/books.ts';
import { logHeadOf } from '../db/log-head.ts';
import { mapPage, readPage } from '../db/paging.ts';
import { newId } from '../kernel/ids.ts';
import { invalidField, notFound, Refusal } from '../kernel/refusal.ts';
import { addSeconds, daySeconds, type Instant } from '../kernel/time.ts';
import type { Page, PageQuery } from '../schemas/common.ts';
import type { NewWebhook, WebhookChanges, WebhookView, WebhookWithSecret } from '../schemas/webhooks.ts';
import type { Services } from '../services.ts';
import { refuseDestination } from './destination.ts';
import { refuseUnknownTypes } from './event-types.ts';
import { overlappingSecret, secretOf } from './signature.ts';
import { type Cursor, cursorOf, cursors, type Webhook, webhookById, webhooks, webhooksOfAccount } from './store.ts';

const webhooksPerAccount = 20;
const secretOverlapSeconds = daySeconds;

export interface Endpoint {
  webhook: Webhook;
  cursor: Cursor;
}

function viewOf({ webhook, cursor }: Endpoint, now: Instant): WebhookView {
  const { id, url, types, paused, createdAt } = webhook;
  const { nextSeq, lastDeliveredAt, failure, dueAt } = cursor;
  const health = failure ? 'failing' : 'active';
  return {
    id,
    url,
    types,
    status: paused ? 'paused' : health,
    nextSeq,
    lastDeliveredAt,
    failure: failure && { ...failure, nextAttemptAt: dueAt },
    previousSecretExpiresAt: overlappingSecret(webhook, now)?.expiresAt ?? null,
    createdAt,
  };
}

export async function findEndpoint(books: Books, id: string): Promise<Endpoint | Refusal> {
  await books.load([webhookById.of(id), cursorOf.of(id)]);
  const webhook = await books.own(webhookById.of(id));
  return webhook ? { webhook, cursor: books.loaded(cursorOf.of(id)) as Cursor } : notFound('webhook');
}

function refuseSettings({ config }: Services, { url, types = [] }: WebhookChanges): Refusal | undefined {
  return refuseUnknownTypes(types) ?? (url ? refuseDestination(url, config.webhookAllowedRanges) : undefined);
}

/** A URL's path or query often holds a token, and the log can never be edited. */
function loggable({
  id,
  url,
  types,
  paused,
}: Pick<Webhook, 'id' | 'url' | 'types' | 'paused'>): Record<string, unknown> {
  return { webhookId: id, origin: new URL(url).origin, types, paused };
}

/** It gets the events that follow its own creation. */
export async function createWebhook(
  books: Books,
  services: Services,
  input: NewWebhook,
): Promise<WebhookWithSecret | Refusal> {
  const { accountId, now } = books;
  const refusal = refuseSettings(services, input);
  if (refusal) return refusal;
  if ((await books.all(webhooksOfAccount.of(accountId))).length >= webhooksPerAccount) {
    return invalidField('', `An account may have ${webhooksPerAccount} webhooks at most. Remove one first.`);
  }
  const settings = { ...input, id: newId('whk'), paused: false };
  const seq = books.record('webhook.created', loggable(settings));
  const secret = { secretId: newId('sec'), previousSecret: null };
  const webhook = books.put(webhooks, { ...settings, ...secret, accountId, seq, createdAt: now });
  // biome-ignore format: one name a line would only be longer
  const cursor = books.put(cursors, {
    webhookId: webhook.id, accountId, nextSeq: seq + 1, dueAt: now, leaseId: null, leasedUntil: now, failure: null,
    lastDeliveredAt: null,
  });
  return { ...viewOf({ webhook, cursor }, now), secret: secretOf(services.keyring, webhook) };
}

function applyChanges(books: Books, found: Endpoint, changes: WebhookChanges): WebhookView {
  const { url = found.webhook.url, types = found.webhook.types, paused = found.webhook.paused } = changes;
  const { nextSeq = found.cursor.nextSeq } = changes;
  const webhook = books.put(webhooks, { ...found.webhook, url, types, paused });
  books.record('webhook.updated', { ...loggable(webhook), nextSeq });
  const cursor = books.put(cursors, { ...found.cursor, nextSeq, dueAt: books.now, failure: null });
  return viewOf({ webhook, cursor }, books.now);
}

/** Moving `nextSeq` back sends events again; moving it on skips one that the endpoint will never take. */
export async function changeWebhook(
  books: Books,
  services: Services,
  id: string,
  changes: WebhookChanges,
): Promise<WebhookView | Refusal> {
  const found = await findEndpoint(books, id);
  if (found instanceof Refusal) return found;
  const size = (await books.one(logHeadOf.of(books.accountId)))?.size ?? 0;
  if ((changes.nextSeq ?? 0) > size) return invalidField('nextSeq', `The log has only reached ${size}.`);
  return refuseSettings(services, changes) ?? applyChanges(books, found, changes);
}

/** For a restore, which may have brought back an endpoint or a secret that had been withdrawn. */
export async function pauseWebhooks(books: Books): Promise<void> {
  for (const { id, paused } of await books.all(webhooksOfAccount.of(books.accountId))) {
    if (!paused) applyChanges(books, (await findEndpoint(books, id)) as Endpoint, { paused: true });
  }
}

/** Ends the wait before the next attempt. */
export async function retryWebhook(books: Books, id: string): Promise<WebhookView | Refusal> {
  const found = await findEndpoint(books, id);
  if (found instanceof Refusal) return found;
  return viewOf({ ...found, cursor: books.put(cursors, { ...found.cursor, dueAt: books.now }) }, books.now);
}

export async function rotateWebhookSecret(
  books: Books,
  { keyring }: Services,
  id: string,
): Promise<WebhookWithSecret | Refusal> {
  const found = await findEndpoint(books, id);
  if (found instanceof Refusal) return found;
  const previousSecret = { secretId: found.webhook.secretId, expiresAt: addSeconds(books.now, secretOverlapSeconds) };
  books.record('webhook.secret_rotated', { webhookId: id });
  const webhook = books.put(webhooks, { ...found.webhook, secretId: newId('sec'), previousSecret });
  return { ...viewOf({ ...found, webhook }, books.now), secret: secretOf(keyring, webhook) };
}

export async function removeWebhook(books: Books, id: string): Promise<WebhookView | Refusal> {
  const found = await findEndpoint(books, id);
  if (found instanceof Refusal) return found;
  books.record('webhook.removed', { webhookId: id });
  books.remove(webhooks, found.webhook);
  books.remove(cursors, found.cursor);
  return viewOf(found, books.now);
}

/** Run it with `writer.preview`. */
export async function readWebhook(books: Books, id: string): Promise<WebhookView | Refusal> {
  const found = await findEndpoint(books, id);
  return found instanceof Refusal ? found : viewOf(found, books.now);
}

export function listWebhooks({ db, clock }: Services, accountId: string, query: PageQuery): Promise<Page<WebhookView>> {
  return db.snapshot(async (session) => {
    const page = await readPage(session, webhooks, query, (all) => all.where({ accountId }));
    const found = await session.rows(cursors, (all) =>
      all.whereIn(
        'webhookId',
        page.data.map(({ id }) => id),
      ),
    );
    return mapPage(page, (webhook) =>
      viewOf({ webhook, cursor: found.find(({ webhookId }) => webhookId === webhook.id) as Cursor }, clock.now()),
    );
  });
}
