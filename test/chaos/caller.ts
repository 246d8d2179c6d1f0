import { setTimeout as delay } from 'node:timers/promises';
import type { ServerProcess } from './processes.ts';
import type { Random } from './random.ts';

export interface Reply {
  status: number;
  body: any;
}

const patienceMs = 120_000;

/** Sends each request to any node that is up, again and again, until it has a definite answer. */
export class Caller {
  /** Requests that got a definite answer, however many attempts that took. */
  operations = 0;
  retries = 0;
  /** While set, callers often hang up at about the time that their request commits. */
  isHangingUp = false;
  readonly serverErrors: string[] = [];

  constructor(
    private readonly nodes: ServerProcess[],
    private readonly random: Random,
  ) {}

  async send(key: string | undefined, method: string, path: string, body?: object): Promise<Reply> {
    const deadline = performance.now() + patienceMs;
    while (performance.now() < deadline) {
      const reply = await this.attempt(key, method, path, body).catch(() => undefined);
      if (reply?.status === 500) this.serverErrors.push(`${method} ${path}: ${reply.body.correlationId}`);
      if (reply && reply.status < 500 && reply.status !== 429) {
        this.operations++;
        return reply;
      }
      this.retries++;
      await delay(this.random.between(10, 200));
    }
    throw new Error(`The service did not recover: ${method} ${path} had no answer in ${patienceMs / 1000} s.`);
  }

  async ok(key: string, method: string, path: string, body?: object) {
    const reply = await this.send(key, method, path, body);
    if (reply.status >= 300) throw new Error(`${method} ${path} was refused: ${JSON.stringify(reply.body)}`);
    return reply.body;
  }

  async list(key: string, path: string) {
    const rows: any[] = [];
    for (let cursor = ''; ; ) {
      const { data, nextCursor } = await this.ok(key, 'GET', `${path}?order=asc&limit=1000${cursor}`);
      rows.push(...data);
      if (nextCursor === null) return rows;
      cursor = `&cursor=${nextCursor}`;
    }
  }

  private async attempt(key: string | undefined, method: string, path: string, body?: object) {
    const pool = this.random.pick(this.nodes.flatMap((node) => node.pool ?? []));
    if (!pool) return;
    const isForm = body instanceof URLSearchParams;
    const response = await pool.request({
      method,
      path,
      headers: {
        authorization: key && `Bearer ${key}`,
        'content-type': isForm ? 'application/x-www-form-urlencoded' : 'application/json',
      },
      body: isForm ? body.toString() : JSON.stringify(body),
      signal: this.isHangingUp && this.random.chance(0.5) ? AbortSignal.timeout(this.random.between(1, 40)) : undefined,
    });
    const text = await response.body.text();
    const isJson = /[/+]json\b/.test(String(response.headers['content-type']));
    return { status: response.statusCode, body: isJson ? JSON.parse(text) : text };
  }
}
