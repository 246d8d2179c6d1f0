import { type EventRow, eventsAfter } from '../audit/store.ts';
import { newOrigin } from '../kernel/origin.ts';
import { Refusal } from '../kernel/refusal.ts';
import type { WebhookEvent } from '../schemas/webhooks.ts';
import type { Services } from '../services.ts';
import { connect } from './connection.ts';
import type { Endpoint } from './endpoints.ts';
import { matchesType } from './event-types.ts';
import { type Progress, returnLease, takeLease } from './lease.ts';
import { signedHeaders } from './signature.ts';
import type { Cursor } from './store.ts';

const eventsPerLease = 250;
// No delivery starts later into a lease than this, so a pause, a removal or a new URL takes effect that soon.
const sendingMs = 1000;

type LoggedEvent = Pick<EventRow, 'seq' | 'type' | 'body'>;

export interface Patience {
  timeoutMs: number;
  stopping: AbortSignal;
}

function bodyOf(accountId: string, { body }: LoggedEvent): string {
  const event = JSON.parse(body);
  return JSON.stringify({ ...event, accountId, timestamp: event.at } satisfies WebhookEvent);
}

async function sendInOrder(
  { config, keyring, clock }: Services,
  { webhook, cursor }: Endpoint,
  events: LoggedEvent[],
  patience: Patience,
): Promise<Progress> {
  using connection = connect(webhook.url, { ...patience, allowedRanges: config.webhookAllowedRanges });
  const deadline = performance.now() + sendingMs;
  const progress: Progress = { nextSeq: cursor.nextSeq };
  for (const event of events) {
    if (webhook.types.some((pattern) => matchesType(pattern, event.type))) {
      if (performance.now() > deadline) break;
      const body = bodyOf(webhook.accountId, event);
      const error = await connection.post(signedHeaders(keyring, webhook, body, clock.now()), body);
      // Being cut off by our own shutdown is no failure of the endpoint's.
      if (error !== undefined) return patience.stopping.aborted ? progress : { ...progress, error };
      progress.deliveredAt = clock.now();
    }
    progress.nextSeq = event.seq + 1;
  }
  return progress;
}

/** Sends an endpoint what is waiting for it, until it has caught up or fails. */
export async function deliver(services: Services, { accountId, webhookId }: Cursor, patience: Patience): Promise<void> {
  const { db, writer, log } = services;
  const origin = newOrigin(accountId, 'system');
  while (!patience.stopping.aborted) {
    const endpoint = await writer.run(origin, (books) => takeLease(books, webhookId));
    if (!endpoint || endpoint instanceof Refusal) return;
    const { cursor } = endpoint;
    const events = await eventsAfter(db, accountId, cursor.nextSeq - 1, eventsPerLease);
    const progress = await sendInOrder(services, endpoint, events, patience);
    await writer.run(origin, (books) => returnLease(books, cursor, progress));

    const { error, nextSeq } = progress;
    if (error !== undefined) return log.warn({ webhookId, seq: nextSeq, cause: error }, 'webhook was not delivered');
    if (events.length < eventsPerLease && nextSeq === cursor.nextSeq + events.length) return;
  }
}
