import { once } from 'node:events';
import { createServer, request as forward, type ServerResponse } from 'node:http';
import { text } from 'node:stream/consumers';
import { listen } from '../../src/http/server.ts';

/** Gets the reply to write to, and a function that sends the request on and gives the server's reply. */
export type Fault = (response: ServerResponse, send: () => Promise<unknown>) => unknown;

/** The server does the work, and its answer never arrives. */
export const loseReply: Fault = (response, send) => send().then(() => response.destroy());
export const drop: Fault = (response) => response.destroy();
export const hang: Fault = () => {};
export const badGateway: Fault = (response) => response.writeHead(502).end('<h1>Bad gateway</h1>');
const retryable =
  (status: number, code: string): Fault =>
  (response) =>
    response
      .writeHead(status, { 'content-type': 'application/problem+json' })
      .end(JSON.stringify({ status, code, detail: 'Busy.', retryable: true, next: 'retry' }));
export const unavailable = retryable(503, 'unavailable');
export const rateLimited = retryable(429, 'rate_limited');

/** A proxy in front of the test's server. Each request takes the next of `faults`; undefined lets it through. */
export async function startNetwork(t, target: string) {
  const server = createServer(async (request, response) => {
    const body = await text(request);
    network.requests.push({ method: request.method, url: request.url, body });
    async function send() {
      const onward = forward(target + request.url, { method: request.method, headers: request.headers }).end(body);
      response.on('close', () => onward.destroy());
      return (
        await once(
          onward.on('error', () => response.destroy()),
          'response',
        )
      )[0];
    }
    const fault = network.faults.shift();
    server.emit('seen');
    if (fault) return fault(response, send);
    const reply = await send().catch(() => undefined);
    reply?.pipe(response.writeHead(reply.statusCode, reply.headers));
  });
  const network = {
    url: `http://127.0.0.1:${await listen(server, '127.0.0.1', 0)}`,
    faults: [] as (Fault | undefined)[],
    requests: [] as { method: string; url: string; body: string }[],
    cut: () => server.closeAllConnections(),
    async seen(count: number) {
      while (network.requests.length < count) await once(server, 'seen');
    },
  };
  t.teardown(() => server.close().closeAllConnections());
  return network;
}
