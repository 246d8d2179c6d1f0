import { setTimeout as sleep } from 'node:timers/promises';
import type { Page, Problem } from '../schemas/common.ts';
import { ConnectionError, CountersignError, errorFrom } from './errors.ts';

export interface ClientOptions {
  url: string | undefined;
  key: string | undefined;
  /** Further tries after a 429, or after a 503 or a lost connection where a repeat is safe. Default 4. */
  retries?: number;
  /** For each try. Default 20,000, which leaves time to ask again for a go-ahead whose reply was lost. */
  timeoutMs?: number;
  fetch?: typeof fetch;
}

export interface CallOptions {
  signal?: AbortSignal;
}

export interface Call extends CallOptions {
  query?: object;
  json?: unknown;
  upload?: { type: string; body: string | Blob };
  accept?: string;
  /** Whether sending it twice does no more than sending it once. True by default for GET and PUT. */
  repeatable?: boolean;
  /** How long the server may rightly take, on top of the timeout. */
  takesMs?: number;
}

/** A download as it arrives. Reading it throws if it is cut short. */
export type Bytes = ReadableStream<Uint8Array<ArrayBuffer>>;

type Method = 'GET' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';

/** Await it for one page, or iterate over it with `for await` for every item of every page. */
export type Listing<Item> = Promise<Page<Item>> & AsyncIterable<Item>;

/** Tags a template, so that an id stays one path segment whatever it holds. */
export function path(parts: TemplateStringsArray, ...segments: string[]): string {
  const encoded = segments.map((segment) => {
    // A URL parser resolves dots even when they are escaped, and an empty id would name the whole list.
    if (!segment || segment === '.' || segment === '..') throw new TypeError(`"${segment}" is not an id.`);
    return encodeURIComponent(segment);
  });
  return String.raw(parts, ...encoded);
}

export function isTransient(error: unknown): boolean {
  return error instanceof ConnectionError || (error instanceof CountersignError && error.retryable);
}

/** Waits longer after each failure, by a random share so that clients do not all come back together. */
export async function backOff(failures: number, signal?: AbortSignal, atLeastMs = 0): Promise<void> {
  const delayMs = atLeastMs + Math.min(200 * 2 ** failures, 5000) * (0.5 + Math.random() / 2);
  await sleep(delayMs, undefined, { signal }).catch(() => signal?.throwIfAborted());
}

export class Transport {
  // Private to the runtime too, so that logging or serialising a client never shows the key.
  readonly #authorization: string;
  readonly #url: string;
  readonly #retries: number;
  readonly #timeoutMs: number;
  readonly #fetch: typeof fetch | undefined;

  constructor({ url = '', key = '', retries = 4, timeoutMs = 20_000, fetch }: ClientOptions) {
    // fetch would quote a malformed header or URL in its error, secret and all.
    if (!/^[!-~]+$/.test(key.trim())) throw new TypeError('Give Countersign a `key`: one word, as it was issued.');
    if (!/^https?:\/\/[^@?#]+$/i.test(url) || !URL.canParse(url)) {
      throw new TypeError("Give Countersign a `url`: the server's address, such as https://countersign.example.com.");
    }
    this.#authorization = `Bearer ${key.trim()}`;
    this.#url = url.replace(/\/$/, '');
    this.#retries = retries;
    this.#timeoutMs = timeoutMs;
    this.#fetch = fetch;
  }

  json<Reply>(method: Method, route: string, call: Call = {}): Promise<Reply> {
    return this.#send(method, route, call, (response) => response.json() as Promise<Reply>);
  }

  /** The timeout ends when the reply begins. The caller's signal lasts to its end. */
  stream(route: string, call: Call = {}): Promise<Bytes> {
    return this.#send('GET', route, { accept: '*/*', ...call }, async (response) => response.body as Bytes);
  }

  list<Item>(route: string, query: object = {}, options: CallOptions = {}): Listing<Item> {
    const read = (fields: object): Promise<Page<Item>> => this.json('GET', route, { ...options, query: fields });
    const first = read(query);
    return Object.assign(first, {
      async *[Symbol.asyncIterator](): AsyncGenerator<Item> {
        for (let page = await first; ; page = await read({ ...query, cursor: page.nextCursor })) {
          yield* page.data;
          if (page.nextCursor === null) return;
        }
      },
    });
  }

  async #send<Reply>(
    method: Method,
    route: string,
    { query = {}, json, upload, accept = 'application/json', signal, takesMs = 0, ...call }: Call,
    read: (response: Response) => Promise<Reply>,
  ): Promise<Reply> {
    const repeatable = call.repeatable ?? (method === 'GET' || method === 'PUT');
    const search = new URLSearchParams(Object.entries(query).filter(([, value]) => value !== undefined));
    const url = `${this.#url}${route}${search.size > 0 ? `?${search}` : ''}`;
    // Serialised once, so that every try is the same request.
    const content = json === undefined ? upload : { type: 'application/json', body: JSON.stringify(json) };
    const headers = { authorization: this.#authorization, accept, ...(content && { 'content-type': content.type }) };
    const timeoutMs = this.#timeoutMs + takesMs;

    for (let failures = 0; ; failures++) {
      const timeout = new AbortController();
      const timer = setTimeout(() => timeout.abort(new Error(`no reply in ${timeoutMs} ms`)), timeoutMs);
      let failure: ConnectionError | CountersignError;
      let retryAfterMs = 0;
      try {
        const response = await (this.#fetch ?? fetch)(url, {
          method,
          headers,
          body: content?.body,
          // Following one would turn a POST into a GET, whose 200 would pass for success.
          // Not 'error': with that, Node 20 forgets the signal if it collects garbage while the body is arriving.
          redirect: 'manual',
          signal: signal ? AbortSignal.any([signal, timeout.signal]) : timeout.signal,
        });
        if (response.ok) return await read(response);
        retryAfterMs = Number(response.headers.get('retry-after')) * 1000 || 0;
        failure = errorFrom(await problemOf(response));
      } catch (cause) {
        signal?.throwIfAborted();
        failure = new ConnectionError(`No answer from Countersign at ${this.#url}: ${describe(cause)}.`, { cause });
      } finally {
        clearTimeout(timer);
      }
      // A 503, like a lost connection, can follow a commit. Only a 429 proves that nothing was done.
      const wasTurnedAway = failure instanceof CountersignError && failure.code === 'rate_limited';
      const mayRetry = wasTurnedAway || (repeatable && isTransient(failure));
      if (!mayRetry || failures >= this.#retries) throw failure;
      await backOff(failures, signal, retryAfterMs);
    }
  }
}

/** Any other failure is a proxy's, and says nothing of what Countersign did. */
async function problemOf(response: Response): Promise<Problem> {
  if (response.headers.get('content-type')?.startsWith('application/problem+json')) {
    return (await response.json()) as Problem;
  }
  await response.body?.cancel();
  throw new Error(`something else replied with HTTP ${response.status}`);
}

/** fetch says only "fetch failed", and keeps the reason in `cause`. */
function describe(error: unknown): string {
  const { message, code } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
  return message || String(code);
}
