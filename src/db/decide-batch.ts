import type { Origin } from '../kernel/origin.ts';
import type { Refusal } from '../kernel/refusal.ts';
import { type Clock, type Instant, later } from '../kernel/time.ts';
import type { Batch } from './batch.ts';
import { type AccountTurn, Books } from './books.ts';
import { type AuditEvent, type LogHead, logHeadOf, logHeads } from './log-head.ts';
import type { Want } from './table.ts';

export type Decide<Result> = (books: Books) => Promise<Result> | Result;

/** Lets a busy route share its loads with the rest of its batch. Whatever is left out loads when it is read. */
export interface Hints {
  wants?: Want[];
  /** What can be named only once `wants` and the clock have been read. */
  thenWants?(sight: Pick<Books, 'now' | 'loaded'>): Want[];
  /** The size of the work, in order lines. */
  lines?: number;
}

export interface Request {
  origin: Origin;
  decide: Decide<unknown>;
  hints: Hints;
}

export interface BatchParts {
  clock: Clock;
  /** Checks under the lock that the key or person behind a request may still act. */
  admission: { wants(origin: Origin): Want[]; refusal(books: Books): Refusal | undefined };
  /** Stores events and gives the Merkle frontier after them. */
  appendEvents(batch: Batch, head: LogHead, events: AuditEvent[]): string[];
}

interface Turn {
  request: Request;
  account: AccountTurn;
  books: Books;
}

// The database writes one group of requests while the next is decided. Each trip waits for a turn of the event loop,
// which a flood makes long, so a large batch has larger groups and not more of them.
const grouping = { leastRequests: 16, mostGroups: 4 };

/** Loads for requests that have just joined. Gives the batch's time, which is the one read for the last to join. */
export async function loadWants({ admission, clock }: BatchParts, batch: Batch, requests: Request[]): Promise<Instant> {
  const now = clock.now();
  // A good guess for one request often covers them all, and saves the second load.
  const wants = [...(requests[0]?.hints.thenWants?.({ now, loaded: (want) => batch.guess(want) }) ?? [])];
  for (const { origin, hints } of requests) {
    wants.push(logHeadOf.of(origin.accountId), ...admission.wants(origin), ...(hints.wants ?? []));
  }
  await batch.load(wants);
  return now;
}

async function openTurns(batch: Batch, requests: Request[], now: Instant): Promise<Turn[]> {
  const accounts = new Map<string, AccountTurn>();
  const turns = requests.map((request) => {
    const { accountId } = request.origin;
    let account = accounts.get(accountId);
    if (!account) {
      const head = batch.peek(logHeadOf.of(accountId))?.[0] ?? { accountId, size: 0, frontier: [], clock: now };
      account = { head, now: later(now, head.clock), events: [] };
      accounts.set(accountId, account);
    }
    return { request, account, books: new Books(batch, account, request.origin) };
  });
  const thenWants: Want[] = [];
  for (const { request, books } of turns) thenWants.push(...(request.hints.thenWants?.(books) ?? []));
  await batch.load(thenWants);
  return turns;
}

async function decideTurn({ admission }: BatchParts, { request, books }: Turn): Promise<unknown> {
  const result = admission.refusal(books) ?? (await request.decide(books));
  books.assertAudited();
  return result;
}

function extendLog({ appendEvents }: BatchParts, batch: Batch, account: AccountTurn): void {
  const { head, now, events } = account;
  if (events.length === 0) return;
  const frontier = appendEvents(batch, head, events);
  account.head = { accountId: head.accountId, size: head.size + events.length, frontier, clock: now };
  account.events = [];
  batch.write('put', logHeads, account.head);
}

/** Decides and writes, after `loadWants`, in a transaction that holds the accounts' locks. Gives each result. */
export async function decideBatch(
  parts: BatchParts,
  batch: Batch,
  requests: Request[],
  now: Instant,
): Promise<unknown[]> {
  const turns = await openTurns(batch, requests, now);
  const groupSize = Math.max(grouping.leastRequests, Math.ceil(turns.length / grouping.mostGroups));
  const results: unknown[] = [];
  try {
    for (let from = 0; from < turns.length; from += groupSize) {
      const group = turns.slice(from, from + groupSize);
      for (const turn of group) results.push(await decideTurn(parts, turn));
      for (const { account } of group) extendLog(parts, batch, account);
      await batch.startFlush();
    }
  } finally {
    // Even a rollback must wait, or it could overtake the flush.
    await batch.idleSession();
  }
  return results;
}

/** Decides one request and writes nothing. */
export async function decideOnly(parts: BatchParts, batch: Batch, request: Request): Promise<unknown> {
  const now = await loadWants(parts, batch, [request]);
  const [turn] = await openTurns(batch, [request], now);
  return decideTurn(parts, turn as Turn);
}
