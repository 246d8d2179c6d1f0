import { once } from 'node:events';
import { request } from 'node:http';
import { json } from 'node:stream/consumers';
import fc from 'fast-check';
import t from 'tap';
import { JsonGauge } from '../../src/http/json-gauge.ts';
import { sizes } from '../../src/kernel/sizes.ts';
import { cutOff, head, openSockets, pipeline } from '../chaos/flood.ts';
import { ok } from '../support/api.ts';
import { startServer } from '../support/server.ts';
import { pens, startWorld } from '../support/world.ts';
import { called, holdWriter } from '../support/writer.ts';

/** Sends the start of a body and never its end, so an answer shows that the server did not wait for the rest. */
async function answerToUnfinished({ url, agent }, start: string, headers = {}) {
  const sending = request(`${url}/v1/orders`, {
    method: 'POST',
    headers: { authorization: `Bearer ${agent.key}`, 'content-type': 'application/json', ...headers },
  });
  sending.on('error', () => {}).write(start);
  const [response] = await once(sending, 'response');
  return json(response).finally(() => sending.destroy());
}

t.test('oversized and deep bodies are refused before they have arrived', async (t) => {
  const world = await startWorld(t);
  const order = (start, headers?) => answerToUnfinished(world, start, headers);
  t.match(await order('{', { 'content-length': sizes.jsonBodyBytes + 1 }), { code: 'too_large' });
  t.match(await order(' '.repeat(sizes.jsonBodyBytes + 1)), { code: 'too_large' });
  t.match(await order('['.repeat(33)), { code: 'invalid_request', detail: /32 levels/ });
  t.match(await order(`[${'{},'.repeat(100_000)}`), { code: 'too_large', detail: /100,000 objects/ });
  t.match(await world.agent.order(pens(1, { note: `\\"${'['.repeat(100)}` })), { status: 201 });
});

t.test('the gauge refuses exactly what is too deep, wherever the chunks end', async (t) => {
  const depthOf = (value) =>
    typeof value === 'object' && value !== null ? 1 + Math.max(0, ...Object.values(value).map(depthOf)) : 0;
  const text = fc.string({ unit: fc.constantFrom(...'"\\[]{},é') });
  const property = fc.property(
    fc.jsonValue(),
    text,
    fc.integer({ min: 26, max: 33 }),
    fc.nat(),
    (value, name, levels, cut) => {
      for (let level = 0; level < levels; level++) value = level % 2 ? [name, value] : { [name]: value };
      const bytes = Buffer.from(JSON.stringify(value));
      const gauge = new JsonGauge();
      const at = cut % bytes.length;
      const refusal = gauge.add(bytes.subarray(0, at)) ?? gauge.add(bytes.subarray(at));
      return Boolean(refusal) === depthOf(value) > sizes.jsonDepth;
    },
  );
  t.doesNotThrow(() => fc.assert(property, { seed: 8, numRuns: 500 }));
});

t.test('a flood of large bodies is shed with 503, and small orders still pass', async (t) => {
  const world = await startWorld(t);
  const release = await holdWriter(world);
  const large = () => world.agent.order(pens(1, { metadata: { text: 'x'.repeat(1_000_000) } }));
  const flood = Array.from({ length: 16 }, large);
  t.match(await Promise.race(flood), { status: 503, code: 'unavailable', body: { retryable: true } });
  const small = world.agent.order(pens(1));
  release();
  t.match(await small, { status: 201 });
  const statuses = (await Promise.all(flood)).map((reply) => reply.status);
  t.strictSame([...new Set(statuses)].sort(), [201, 503]);
  t.equal(await world.balance(), 100_000 - 100 * (1 + statuses.filter((status) => status === 201).length));
  t.match(await large(), { status: 201 }, 'the memory has been handed back');
});

t.test('promise 8, durable: a shutdown answers what is under way and loses none of it', async (t) => {
  const world = await startWorld(t);
  const { approvalId } = (await world.agent.order(pens(10))).body;
  const { writer, signals } = world.services;
  const release = await holdWriter(world);
  const arrivals = [called(signals, 'watch', 1), called(writer, 'run', 20)];
  const poll = world.agent.get(`/v1/approvals/${approvalId}?wait=50`);
  const orders = Array.from({ length: 20 }, () => world.agent.order(pens(1)));
  await Promise.all(arrivals);

  await Promise.all([world.stop(), release()]);
  t.match(await poll, { status: 200, body: { status: 'pending' } });
  const placed = (await Promise.all(orders)).map((reply) => ok(reply).id);
  const next = await startServer(t, { deployment: world.deployment });
  const stored = ok(await next.api(world.admin.key).get('/v1/orders')).data.map((order) => order.id);
  t.strictSame(stored.sort(), placed.sort());
});

t.test('a connection may pipeline a few requests for as long as it likes, and is cut off for many', async (t) => {
  const world = await startWorld(t);
  const port = Number(new URL(world.url).port);
  const request = head('GET', '/v1/me', world.agent.key, 0);
  const polite = await openSockets(port, 1);
  for (let sent = 10; sent <= 50; sent += 10) {
    polite.sockets[0].write(request.repeat(10));
    while (polite.answered < sent) await once(polite.sockets[0], 'data');
  }
  t.strictSame(await polite.finish(() => true), { 200: 50 });
  t.strictSame(await pipeline(port, 1, 100, () => request), { [cutOff]: 1 });
});
