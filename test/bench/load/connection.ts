import { Client, type Dispatcher } from 'undici';

export interface Call {
  method: Dispatcher.HttpMethod;
  path: string;
  /** Any other status is an error, so a fast refusal is never counted as work. */
  expect: number;
  key?: string;
  json?: object;
  form?: Record<string, string>;
  csv?: string;
  headers?: Record<string, string>;
}

export interface Reply {
  text(): string;
  json(): any;
  header(name: string): string[];
}

/** One keep-alive socket. It uses undici's lowest-level API because it competes with the server for the processor. */
export class Connection {
  readonly #client: Client;

  constructor(url: string) {
    this.#client = new Client(url, { headersTimeout: 120_000, bodyTimeout: 120_000 });
  }

  /** With `onChunk`, the body is handed over as it arrives and is not kept. */
  send(call: Call, onChunk?: (chunk: Buffer) => void): Promise<Reply> {
    const { method, path } = call;
    const { body, type } = encodeBody(call);
    const headers = { ...call.headers };
    if (call.key) headers.authorization = `Bearer ${call.key}`;
    if (type) headers['content-type'] = type;

    return new Promise((resolve, reject) => {
      const chunks: Buffer[] = [];
      let status = 0;
      let received: Record<string, string | string[] | undefined> = {};
      const text = () => Buffer.concat(chunks).toString();
      const header = (name: string) => [received[name] ?? []].flat();

      this.#client.dispatch(
        { method, path, headers, body },
        {
          // undici tells its two handler interfaces apart by this method.
          onRequestStart() {},
          onResponseStart(_controller, statusCode, replyHeaders) {
            status = statusCode;
            received = replyHeaders;
          },
          onResponseData(_controller, chunk) {
            if (onChunk && status === call.expect) onChunk(chunk);
            else chunks.push(chunk);
          },
          onResponseEnd() {
            if (status === call.expect) resolve({ text, header, json: () => JSON.parse(text()) });
            else reject(new Error(`${method} ${path} gave ${status}, not ${call.expect}: ${text().slice(0, 500)}`));
          },
          onResponseError: (_controller, error) => reject(error),
        },
      );
    });
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#client.destroy();
  }
}

function encodeBody({ json, form, csv }: Call): { body?: string; type?: string } {
  if (json) return { body: JSON.stringify(json), type: 'application/json' };
  if (form) return { body: String(new URLSearchParams(form)), type: 'application/x-www-form-urlencoded' };
  return csv ? { body: csv, type: 'text/csv' } : {};
}

/** For set-up, where opening a socket for one call costs nothing that matters. */
export async function sendOnce(url: string, call: Call): Promise<Reply> {
  await using connection = new Connection(url);
  return await connection.send(call);
}
