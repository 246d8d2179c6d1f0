import type { Logger } from 'pino';
import type { Signals } from './signals.ts';

/** Background work. Tests call `runOnce` themselves, so they never sleep. */
export interface Worker {
  name: string;
  /** Resolves true when more work may be waiting already. */
  runOnce(): Promise<boolean>;
  idleMs: number;
  /** Topics that end the idle wait early. */
  topics?: string[];
  close?(): Promise<void> | void;
}

/** Runs until `signals` closes. */
export async function keepRunning(worker: Worker, signals: Signals, log: Logger): Promise<void> {
  using watch = signals.watch(worker.topics ?? []);
  let hasMore: boolean;
  do {
    hasMore = await worker.runOnce().catch((error: unknown) => {
      log.error({ err: error, worker: worker.name }, 'background work failed and will be tried again');
      return false;
    });
  } while (await watch.changed(hasMore ? 0 : worker.idleMs));
}
