import { EventEmitter, once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { listen } from '../../src/http/server.ts';

/** Lets a server send webhooks to the tests' own receivers. */
export const allowLoopback = { COUNTERSIGN_WEBHOOK_ALLOWED_RANGES: '127.0.0.1/32' };

/** A webhook endpoint on loopback. Replace `answer` to make it fail or hang. */
export async function startReceiver(t) {
  const arrivals = new EventEmitter();
  const server = createServer(async (request, response) => {
    const body = await text(request);
    const delivery = { path: request.url, headers: request.headers, body, event: JSON.parse(body) };
    receiver.deliveries.push(delivery);
    receiver.answer(response, delivery);
    arrivals.emit('delivery');
  });
  server.on('connection', () => receiver.connections++);
  const port = await listen(server, '127.0.0.1', 0);
  const receiver = {
    port,
    url: `http://127.0.0.1:${port}/events`,
    connections: 0,
    deliveries: [] as any[],
    answer: (response, _delivery): unknown => response.end(),
    references: () => receiver.deliveries.map(({ event }) => event.data.reference),
    async received(count: number) {
      while (receiver.deliveries.length < count) await once(arrivals, 'delivery');
    },
    close: () => server.close().closeAllConnections(),
  };
  t.teardown(receiver.close);
  return receiver;
}
