export interface Exchange {
  method: string;
  path: string;
  status: number;
  contentType: string;
  body: any;
}

/** Calls the API with one key. A reply is `{status, headers, text, body}`, plus the problem's `code` if it is one. */
export function apiClient(url: string, key?: string, onExchange: (exchange: Exchange) => void = () => {}) {
  async function send(method: string, path: string, body?: unknown, headers = {}) {
    const isRaw = typeof body === 'string' || body instanceof Uint8Array;
    const response = await fetch(url + path, {
      method,
      headers: {
        ...(key && { authorization: `Bearer ${key}` }),
        ...(body !== undefined && { 'content-type': 'application/json' }),
        ...headers,
      },
      body: isRaw || body === undefined ? body : JSON.stringify(body),
    });
    const text = await response.text();
    const contentType = response.headers.get('content-type') ?? '';
    const json = /^application\/(problem\+)?json\b(?!l)/.test(contentType) ? JSON.parse(text) : undefined;
    onExchange({ method, path, status: response.status, contentType, body: json });
    return { status: response.status, code: json?.code, body: json, text, headers: response.headers };
  }
  return {
    key,
    send,
    get: (path, headers?) => send('GET', path, undefined, headers),
    post: (path, body?, headers?) => send('POST', path, body, headers),
    put: (path, body?, headers?) => send('PUT', path, body, headers),
    patch: (path, body?) => send('PATCH', path, body),
    delete: (path) => send('DELETE', path),
  };
}

/** For set-up steps, where a refusal should stop the test at its cause. */
export function ok(reply) {
  if (reply.status >= 300) throw new Error(`Set-up was refused: ${reply.status} ${reply.text}`);
  return reply.body;
}
