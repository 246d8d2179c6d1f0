import type { Origin } from '../kernel/origin.ts';
import { type Refusal, Unavailable } from '../kernel/refusal.ts';
import { type Clock, later } from '../kernel/time.ts';
import { Batch } from './batch.ts';
import { type AccountTurn, Books } from './books.ts';
import type { Database } from './database.ts';
import { type AuditEvent, type LogHead, logHeadOf, logHeads } from './log-head.ts';
import type { Session } from './session.ts';
import type { Signals } from './signals.ts';
import type { Want } from './table.ts';

export type Decide<Result> = (books: Books) => Promise<Result> | Result;

/** Lets a busy route share its loads with the rest of its batch. Whatever is left out loads when it is read. */
export interface Hints {
  wants?: Want[];
  /** What can be named only once `wants` and the clock have been read. */
  thenWants?(books: Books): Want[];
  /** The size of the work, in order lines. */
  lines?: number;
}

export interface WriterParts {
  db: Database;
  clock: Clock;
  signals: Signals;
  /** Checks under the lock that the key or person behind a request may still act. */
  admission: { wants(origin: Origin): Want[]; refusal(books: Books): Refusal | undefined };
  /** Stores events and gives the Merkle frontier after them. */
  appendEvents(batch: Batch, head: LogHead, events: AuditEvent[]): string[];
}

interface Request {
  origin: Origin;
  decide: Decide<unknown>;
  hints: Hints;
}

interface Job extends Request {
  lines: number;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

const batchLimit = { requests: 256, lines: 8000 };
const queueLimit = { requests: 4096, lines: 100_000 };

/** For a request that uses `books.bulk`: no other is decided after it in its batch. */
export const endsBatch: Hints = { lines: batchLimit.lines };

/** Woken in this process after every commit that added events. */
export const logTopic = 'log';

/**
 * Every change goes through here: lock, read the clock, load, decide, flush, commit, wake. Requests that wait share
 * one transaction, and so one sync to disk. Nobody is answered before the commit.
 */
export class Writer {
  private readonly queue: Job[] = [];
  private queuedLines = 0;
  private draining: Promise<void> | undefined;
  /** Told the number of requests in each committed batch. */
  onCommit: (requests: number) => void = () => {};

  constructor(private readonly parts: WriterParts) {}

  run<Result>(origin: Origin, decide: Decide<Result>, hints: Hints = {}): Promise<Result | Refusal> {
    if (this.queue.length >= queueLimit.requests || this.queuedLines >= queueLimit.lines) {
      return Promise.reject(new Unavailable('Too many requests are waiting.'));
    }
    return new Promise((resolve, reject) => {
      const lines = hints.lines ?? 1;
      this.queue.push({ origin, decide, hints, lines, resolve: resolve as Job['resolve'], reject });
      this.queuedLines += lines;
      this.draining ??= this.drain();
    });
  }

  /** Gives the answer that `run` would, from one moment's data, and stores nothing. */
  preview<Result>(origin: Origin, decide: Decide<Result>, hints: Hints = {}): Promise<Result | Refusal> {
    return this.parts.db.snapshot(async (session) => {
      const { results } = await this.decideAll(new Batch(session), [{ origin, decide, hints }]);
      return results[0] as Result | Refusal;
    });
  }

  async idle(): Promise<void> {
    await this.draining;
  }

  private async drain(): Promise<void> {
    while (this.queue.length > 0) {
      let jobs: Job[] | undefined;
      try {
        // The batch is chosen once the transaction has begun, so that it takes in whatever arrived meanwhile.
        await this.commit(() => (jobs = this.takeBatch()));
      } catch (error) {
        await this.recover(jobs, error);
      }
    }
    this.draining = undefined;
  }

  private takeBatch(): Job[] {
    let count = 0;
    for (let lines = 0; count < Math.min(this.queue.length, batchLimit.requests) && lines < batchLimit.lines; count++) {
      lines += (this.queue[count] as Job).lines;
    }
    return this.take(count);
  }

  private take(count: number): Job[] {
    const jobs = this.queue.splice(0, count);
    for (const job of jobs) this.queuedLines -= job.lines;
    return jobs;
  }

  private async recover(jobs: Job[] = [], error: unknown): Promise<void> {
    if (jobs.length === 0 || error instanceof Unavailable) {
      // The rest of the queue would only wait, batch after batch, to fail the same way.
      for (const job of [...jobs, ...this.take(this.queue.length)]) job.reject(error);
    } else if (jobs.length === 1) {
      jobs[0]?.reject(error);
    } else {
      // One faulty request must not fail its neighbours. Nothing was committed, so each can run again alone.
      for (const job of jobs) await this.commit(() => [job]).catch(job.reject);
    }
  }

  private async commit(chooseJobs: () => Job[]): Promise<void> {
    const { jobs, results, topics } = await this.parts.db.transaction(async (session) => {
      const jobs = chooseJobs();
      await session.lockAccounts([...new Set(jobs.map((job) => job.origin.accountId))]);
      const batch = new Batch(session);
      const { results, accounts } = await this.decideAll(batch, jobs);
      await this.flush(session, batch, accounts);
      return { jobs, results, topics: batch.topics };
    });
    for (const [position, job] of jobs.entries()) job.resolve(results[position]);
    this.parts.signals.wake(topics);
    this.onCommit(jobs.length);
  }

  private async decideAll(batch: Batch, requests: Request[]): Promise<{ results: unknown[]; accounts: AccountTurn[] }> {
    const { admission, clock } = this.parts;
    await batch.load(
      requests.flatMap(({ origin, hints }) => [
        logHeadOf.of(origin.accountId),
        ...admission.wants(origin),
        ...(hints.wants ?? []),
      ]),
    );

    const now = clock.now();
    const accounts = new Map<string, AccountTurn>();
    const turns = requests.map(({ origin, decide, hints }) => {
      const { accountId } = origin;
      if (!accounts.has(accountId)) {
        const head = batch.peek(logHeadOf.of(accountId))?.[0] ?? { accountId, size: 0, frontier: [], clock: now };
        accounts.set(accountId, { head, now: later(now, head.clock), events: [] });
      }
      return { decide, hints, books: new Books(batch, accounts.get(accountId) as AccountTurn, origin) };
    });
    await batch.load(turns.flatMap(({ hints, books }) => hints.thenWants?.(books) ?? []));

    const results: unknown[] = [];
    for (const { decide, books } of turns) {
      results.push(admission.refusal(books) ?? (await decide(books)));
      books.assertAudited();
    }
    return { results, accounts: [...accounts.values()] };
  }

  private async flush(session: Session, batch: Batch, accounts: AccountTurn[]): Promise<void> {
    const grown = accounts.filter(({ events }) => events.length > 0);
    for (const { head, now, events } of grown) {
      const frontier = this.parts.appendEvents(batch, head, events);
      batch.write('put', logHeads, {
        accountId: head.accountId,
        size: head.size + events.length,
        frontier,
        clock: now,
      });
    }
    const writes = batch.writes();
    if (writes.length > 0) await session.flush(writes);
    await session.announce([...batch.topics]);
    if (grown.length > 0) batch.topics.add(logTopic);
  }
}
