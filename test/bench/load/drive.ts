import { setTimeout } from 'node:timers/promises';
import { Connection } from './connection.ts';
import { median, percentile } from './statistics.ts';

/** One unit of work, such as an order or a whole approval loop, which throws unless it really happened. */
export interface Workload {
  name: string;
  /** Connections are dealt out to these in turn. */
  urls: string[];
  run(connection: Connection): Promise<unknown>;
  /** Other work that keeps the server busy for the length of a turn. */
  alongside?(seconds: number): Promise<void>;
}

export interface Sample {
  perSecond: number;
  medianMs: number;
  p99Ms: number;
}

/** A closed loop: each connection starts its next unit when the last one ends. */
export async function drive(workload: Workload, connectionCount: number, seconds: number): Promise<Sample> {
  const { urls } = workload;
  const connections = Array.from(
    { length: connectionCount },
    (_, index) => new Connection(urls[index % urls.length] as string),
  );
  try {
    // A busy server is slow to accept sockets, so each is opened by a unit of work that is not timed.
    await Promise.all(connections.map((connection) => workload.run(connection)));
    return await measure(workload, connections, seconds);
  } catch (cause) {
    throw new Error(`${workload.name} failed under load.`, { cause });
  } finally {
    await Promise.all(connections.map((connection) => connection[Symbol.asyncDispose]()));
  }
}

async function measure(workload: Workload, connections: Connection[], seconds: number): Promise<Sample> {
  const durations: number[] = [];
  let running = true;

  async function loop(connection: Connection): Promise<void> {
    while (running) {
      const began = performance.now();
      await workload.run(connection);
      durations.push(performance.now() - began);
    }
  }

  const start = performance.now();
  const stop = (workload.alongside?.(seconds) ?? setTimeout(seconds * 1000)).finally(() => {
    running = false;
  });
  await Promise.all([stop, ...connections.map(loop)]);
  const perSecond = (durations.length * 1000) / (performance.now() - start);
  return { perSecond, medianMs: median(durations), p99Ms: percentile(durations, 0.99) };
}
