import type { Books } from '../db/books.ts';
import { newId } from '../kernel/ids.ts';
import { Refusal } from '../kernel/refusal.ts';
import { addSeconds, hourSeconds, type Instant } from '../kernel/time.ts';
import { type Endpoint, findEndpoint } from './endpoints.ts';
import { type Cursor, cursors } from './store.ts';

// Twice the longest that a holder goes without reporting. After it, another node takes over from one that died.
export const leaseSeconds = 30;

/** What a holder did with its lease. */
export interface Progress {
  nextSeq: number;
  deliveredAt?: Instant;
  /** Why event `nextSeq` was not delivered. */
  error?: string;
}

/** Makes the caller the endpoint's only sender, which is what keeps its events in order. */
export async function takeLease(books: Books, webhookId: string): Promise<Endpoint | undefined> {
  const found = await findEndpoint(books, webhookId);
  if (found instanceof Refusal) return;
  const { webhook, cursor } = found;
  if (webhook.paused || cursor.dueAt > books.now || cursor.leasedUntil > books.now) return;
  const lease = { leaseId: newId('lease'), leasedUntil: addSeconds(books.now, leaseSeconds) };
  return { webhook, cursor: books.put(cursors, { ...cursor, ...lease }) };
}

function advance(cursor: Cursor, { nextSeq, deliveredAt, error }: Progress, now: Instant): Cursor {
  const earlier = nextSeq === cursor.nextSeq ? cursor.failure : null;
  const moved = { ...cursor, nextSeq, lastDeliveredAt: deliveredAt ?? cursor.lastDeliveredAt, failure: earlier };
  if (error === undefined) return moved;
  // An event may mean a payment, so it is never given up on. Waits double from two seconds up to an hour.
  const attempts = (earlier?.attempts ?? 0) + 1;
  const dueAt = addSeconds(now, Math.min(2 ** attempts, hourSeconds));
  return { ...moved, dueAt, failure: { attempts, error, since: earlier?.since ?? now } };
}

export async function returnLease(books: Books, taken: Cursor, progress: Progress): Promise<void> {
  const found = await findEndpoint(books, taken.webhookId);
  if (found instanceof Refusal || found.cursor.leaseId !== taken.leaseId) return;
  const { cursor } = found;
  const wasMovedByAdmin = cursor.nextSeq !== taken.nextSeq;
  const advanced = wasMovedByAdmin ? cursor : advance(cursor, progress, books.now);
  books.put(cursors, { ...advanced, leaseId: null, leasedUntil: books.now });
}
