import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Origin } from '../kernel/origin.ts';
import { type Refusal, Unavailable } from '../kernel/refusal.ts';
import { Batch } from './batch.ts';
import type { Database } from './database.ts';
import { type BatchParts, type Decide, decideBatch, decideOnly, type Hints, type Request } from './decide-batch.ts';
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

const batchLimit = { requests: 1024, lines: 8000 };
const queueLimit = { requests: 2048, lines: 100_000 };
const gatherLimit = { turns: 8, requests: 256 };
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
      let jobs: Job[] | undefined;
      try {
        // The batch is chosen once the transaction has begun, so that it takes in whatever arrived meanwhile.
        await this.commit(async () => (jobs = await this.gatherBatch()));
      } catch (error) {
        await this.recover(jobs, error);
      }
    }
    this.draining = undefined;
  }

  /** Takes in a burst that is still arriving. It waits for no timer, and not at all for a lone request. */
  private async gatherBatch(): Promise<Job[]> {
    const { queue } = this;
    for (let turn = 0, seen = 1; turn < gatherLimit.turns && queue.length > seen; turn++) {
      seen = queue.length;
      if (seen >= gatherLimit.requests) break;
      // The first ends this turn of the event loop. Sockets are read again only in the next.
      if (turn === 0) await nextTurn();
      await nextTurn();
    }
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
      for (const job of jobs) await this.commit(async () => [job]).catch(job.reject);
    }
  }

  private async commit(chooseJobs: () => Promise<Job[]>): Promise<void> {
    const { jobs, results, topics } = await this.parts.db.transaction(async (session) => {
      const jobs = await chooseJobs();
      await session.lockAccounts([...new Set(jobs.map((job) => job.origin.accountId))]);
      const batch = new Batch(session);
      const results = await decideBatch(this.parts, batch, jobs);
      await session.announce([...batch.topics]);
      // A fault here is met again, and reported, when the reply is made after the commit.
      prepareReplies(jobs, results).catch(() => {});
      return { jobs, results, topics: batch.topics };
    });
    for (const [position, job] of jobs.entries()) job.resolve(results[position]);
    this.parts.signals.wake(topics);
    this.onCommit(jobs.length);
  }
}
