import pg from 'pg';
import type { PostgresLink } from './postgres-link.ts';
import type { Signals } from './signals.ts';

export const channel = 'countersign';
/** Each server, and nothing else, has one connection of this name. */
export const listenerName = 'countersign listener';

const relistenDelayMs = 500;
// A connection that only listens would never learn that it has been lost.
const pingIntervalMs = 2000;

/** Passes other nodes' news to `signals`, across lost connections, until the returned function is called. */
export async function listen(link: PostgresLink, nodeId: string, signals: Signals): Promise<() => Promise<void>> {
  let client: pg.Client;
  let timer: NodeJS.Timeout | undefined;
  let isStopped = false;

  function next(step: () => unknown, delayMs: number): void {
    clearTimeout(timer);
    if (!isStopped) timer = setTimeout(step, delayMs);
  }

  async function ping(): Promise<void> {
    await link.promptly(client.query('select 1')).then(() => next(ping, pingIntervalMs), reconnect);
  }

  function reconnect(): void {
    client.connection.stream.destroy();
    next(connect, relistenDelayMs);
  }

  async function connect(): Promise<void> {
    const fresh = new pg.Client(link.config);
    client = fresh;
    fresh.on('error', () => fresh === client && reconnect());
    fresh.on('notification', ({ payload = '' }) => {
      const [sender, ...topics] = payload.split(' ');
      if (sender !== nodeId) signals.wake(topics);
    });
    try {
      await fresh.connect();
      await link.promptly(fresh.query(`set application_name = '${listenerName}'; listen ${channel}`));
      // News may have been missed while nobody was listening.
      signals.wakeAll();
      next(ping, pingIntervalMs);
    } catch {
      reconnect();
    }
  }

  await connect();
  return async () => {
    isStopped = true;
    clearTimeout(timer);
    await client.end();
  };
}
