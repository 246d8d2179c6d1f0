import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Origin } from '../kernel/origin.ts';
import { type Refusal, Unavailable } from '../kernel/refusal.ts';
import { Batch } from './batch.ts';
import type { Database } from './database.ts';
import {
  type BatchParts,
  type Decide,
  decideBatch,
  decideOnly,
  type Hints,
  loadWants,
  type Request,
} from './decide-batch.ts';
import type { Signals } from './signals.ts';

interface WriterParts extends BatchParts {
  db: Database;
  signals: Signals;
}

interface Job extends Request {
  lines: number;
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

const batchLimit = { requests: 1024, lines: 8000, waves: 5 };
const queueLimit = { requests: 2048, lines: 100_000 };
// Made once, since a stack trace for each would be most of the cost of shedding a flood.
const queueIsFull = new Unavailable('Too many requests are waiting.');

/** For a request that uses `books.bulk`: no other is decided after it in its batch. */
export const endsBatch: Hints = { lines: batchLimit.lines };

/** Runs once the commit has been sent, when this thread would otherwise be idle. */
async function prepareReplies(jobs: Job[], results: unknown[]): Promise<void> {
  await nextTurn();
  for (const [position, { origin }] of jobs.entries()) origin.prepareReply?.(results[position]);
}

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
      return Promise.reject(queueIsFull);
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
    const request = { origin, decide, hints };
    return this.parts.db.snapshot(
      (session) => decideOnly(this.parts, new Batch(session), request) as Promise<Result | Refusal>,
    );
  }

  async idle(): Promise<void> {
    await this.draining;
  }

  private async drain(): Promise<void> {
    while (this.queue.length > 0) {
      const jobs: Job[] = [];
      await this.commit(jobs, batchLimit.waves).catch((error) => this.recover(jobs, error));
    }
    this.draining = undefined;
  }

  /** Moves waiting requests into the batch, in order, until it is full or one is for none of the given accounts. */
  private fill(jobs: Job[], accountIds?: Set<string>): Job[] {
    let lines = jobs.reduce((sum, job) => sum + job.lines, 0);
    let count = 0;
    for (const job of this.queue) {
      const isFull = jobs.length + count >= batchLimit.requests || lines >= batchLimit.lines;
      if (isFull || (accountIds && !accountIds.has(job.origin.accountId))) break;
      lines += job.lines;
      count++;
    }
    const joined = this.take(count);
    jobs.push(...joined);
    return joined;
  }

  private take(count: number): Job[] {
    const jobs = this.queue.splice(0, count);
    for (const job of jobs) this.queuedLines -= job.lines;
    return jobs;
  }

  private async recover(jobs: Job[], error: unknown): Promise<void> {
    if (jobs.length === 0 || error instanceof Unavailable) {
      // The rest of the queue would only wait, batch after batch, to fail the same way.
      for (const job of [...jobs, ...this.take(this.queue.length)]) job.reject(error);
    } else if (jobs.length === 1) {
      jobs[0]?.reject(error);
    } else {
      // One faulty request must not fail its neighbours. Nothing was committed, so each can run again alone.
      for (const job of jobs) await this.commit([job], 0).catch(job.reject);
    }
  }

  /** Waiting requests join `jobs` in up to this many waves: once the transaction has begun, then after each load. */
  private async commit(jobs: Job[], waves: number): Promise<void> {
    const { results, topics } = await this.parts.db.transaction(async (session) => {
      if (waves > 0) this.fill(jobs);
      const accountIds = new Set(jobs.map((job) => job.origin.accountId));
      await session.lockAccounts([...accountIds]);
      const batch = new Batch(session);
      let now = await loadWants(this.parts, batch, jobs);
      for (let count = 1; count < waves; count++) {
        // To lock another account now, out of order, could deadlock with another node.
        const wave = this.fill(jobs, accountIds);
        if (wave.length === 0) break;
        now = await loadWants(this.parts, batch, wave);
      }
      const results = await decideBatch(this.parts, batch, jobs, now);
      await session.announce([...batch.topics]);
      // A fault here is met again, and reported, when the reply is made after the commit.
      prepareReplies(jobs, results).catch(() => {});
      return { results, topics: batch.topics };
    });
    for (const [position, job] of jobs.entries()) job.resolve(results[position]);
    this.parts.signals.wake(topics);
    this.onCommit(jobs.length);
  }
}
