import { setMaxListeners } from 'node:events';
import { setTimeout as delay } from 'node:timers/promises';
import type { Worker } from '../db/worker.ts';
import type { Services } from '../services.ts';
import { type Cursor, dueCursors } from './store.ts';

// A timer and not the log's topic: this costs the same however busy the log is, and sees other processes' events too.
const pollMs = 200;
const endpointsAtOnce = 1000;

/** Gives each endpoint that is behind a task of its own, so that a slow one holds up no other. */
export function webhookSender(services: Services, timeoutMs = 14_000): Worker {
  const { db, clock, log } = services;
  const tasks = new Map<string, Promise<void>>();
  const shutdown = new AbortController();
  setMaxListeners(0, shutdown.signal);
  let onAllDone = (): void => {};

  async function run(cursor: Cursor): Promise<void> {
    const { webhookId } = cursor;
    try {
      const { deliver } = await import('./deliver.ts');
      await deliver(services, cursor, { timeoutMs, stopping: shutdown.signal });
    } catch (error) {
      log.error({ err: error, webhookId }, 'a webhook will be tried again when its lease ends');
    }
    tasks.delete(webhookId);
    if (tasks.size === 0) onAllDone();
  }

  return {
    name: 'webhooks',
    idleMs: pollMs,
    async runOnce() {
      for (const cursor of await dueCursors(db, clock.now(), endpointsAtOnce - tasks.size)) {
        if (!tasks.has(cursor.webhookId)) tasks.set(cursor.webhookId, run(cursor));
      }
      if (tasks.size === 0) return false;
      await Promise.race([
        delay(pollMs),
        new Promise<void>((resolve) => {
          onAllDone = resolve;
        }),
      ]);
      return tasks.size > 0;
    },
    async close() {
      shutdown.abort();
      await Promise.all(tasks.values());
    },
  };
}
