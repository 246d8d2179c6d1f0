import { Socket } from 'node:net';
import type pg from 'pg';

export const connectTimeoutMs = 3000;
// Longer than a statement may wait for a lock, so silence this long means a hang.
const answerTimeoutMs = 5000;

/** A node's connections to PostgreSQL. A server or network that hangs sends no error, so silence must become one. */
export class PostgresLink {
  private readonly sockets = new Set<Socket>();
  readonly config: pg.ClientConfig;

  constructor(url: string) {
    this.config = {
      connectionString: url,
      connectionTimeoutMillis: connectTimeoutMs,
      keepAlive: true,
      keepAliveInitialDelayMillis: 10_000,
      stream: () => this.newSocket(),
    };
  }

  /** For a statement that is quick in a healthy database. If it hangs, so will the rest: every connection is cut. */
  async promptly<Result>(answer: PromiseLike<Result>, extraMs = 0): Promise<Result> {
    let cut: NodeJS.Immediate | undefined;
    const timer = setTimeout(() => {
      // If it was this process that stalled, the answer has arrived and is read first.
      cut = setImmediate(() => this.cutAll());
    }, answerTimeoutMs + extraMs);
    try {
      return await answer;
    } finally {
      clearTimeout(timer);
      clearImmediate(cut);
    }
  }

  private cutAll(): void {
    for (const socket of this.sockets) socket.destroy(new Error('PostgreSQL did not answer in time'));
  }

  private newSocket(): Socket {
    const socket = new Socket();
    this.sockets.add(socket);
    // Waiting for a hung server's goodbye would hold up a shutdown.
    socket.once('finish', () => socket.destroy());
    return socket.once('close', () => this.sockets.delete(socket));
  }
}
