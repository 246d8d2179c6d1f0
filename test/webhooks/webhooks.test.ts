import { Webhook } from 'standardwebhooks';
import t from 'tap';
import { newOrigin } from '../../src/kernel/origin.ts';
import { webhookEvent } from '../../src/schemas/webhooks.ts';
import { pauseWebhooks } from '../../src/webhooks/endpoints.ts';
import { leaseSeconds, returnLease, takeLease } from '../../src/webhooks/lease.ts';
import { webhookSender } from '../../src/webhooks/sender.ts';
import { ok } from '../support/api.ts';
import { allowLoopback, startReceiver } from '../support/receiver.ts';
import { startServer } from '../support/server.ts';
import { addAccount, pens, startWorld } from '../support/world.ts';

async function subscribe(t, { admin }, types = ['order.placed']) {
  const receiver = await startReceiver(t);
  const { id, secret } = ok(await admin.post('/v1/webhooks', { url: receiver.url, types }));
  const path = `/v1/webhooks/${id}`;
  return Object.assign(receiver, { id, secret, path, state: async () => ok(await admin.get(path)) });
}

async function startHooked(t, options = {}) {
  const world = await startWorld(t, { env: allowLoopback, ...options });
  async function place(...references: string[]) {
    for (const reference of references) ok(await world.agent.order(pens(1, { reference })));
  }
  return { ...world, place, hook: await subscribe(t, world) };
}

const verify = (secret, { body, headers }) => new Webhook(secret).verify(body, headers);
const answerWith =
  (status: number, headers = {}) =>
  (response) =>
    response.writeHead(status, headers).end();

t.test('deliveries verify with the standardwebhooks package, and say what the log says', async (t) => {
  const { place, work, hook, events, accountId, admin, services, logLines } = await startHooked(t);
  await place('a', 'b «ü» 🖊');
  await work();
  const logged = (await events()).filter((event) => event.type === 'order.placed');
  t.strictSame(
    hook.deliveries.map((delivery) => webhookEvent.parse(verify(hook.secret, delivery))),
    logged.map((event) => ({ ...event, accountId, timestamp: event.at })),
  );
  const [first] = hook.deliveries;
  t.throws(() => verify(hook.secret, { ...first, body: first.body.replace('100', '900') }));
  t.match(await hook.state(), { status: 'active', nextSeq: logged[1].seq + 1, lastDeliveredAt: String });

  const { db } = services;
  const kept = JSON.stringify([
    await db.query(db.sql('webhooks')),
    await events(),
    logLines,
    await admin.get('/v1/webhooks'),
  ]);
  const key = hook.secret.slice('whsec_'.length);
  t.notOk(kept.includes(key) || kept.includes(atob(key)), 'the secret is neither stored nor shown again');
  t.notMatch(JSON.stringify(await events()), '/events', "a URL's path stays out of the log");
});

t.test('a test event reaches only an endpoint that asks for test events', async (t) => {
  const world = await startHooked(t);
  const patterns = ['*', 'order.*', 'test.order.placed', 'test.*'];
  const hooks = [];
  for (const pattern of patterns) hooks.push(await subscribe(t, world, [pattern]));
  await world.place('live');
  ok(await world.admin.patch('/v1/account', { approvalThresholdMinor: 10_000 }));
  ok(await (await world.addAgent({ test: true })).order(pens(1)));
  await world.work();
  const orders = (hook) => hook.deliveries.map(({ event }) => event.type).filter((type) => type.includes('order'));
  const [live, test] = [['order.placed'], ['test.order.placed']];
  t.strictSame([world.hook, ...hooks].map(orders), [live, live, live, test, test]);
});

t.test('a failure holds later events back, waits longer each time, shows, and loses nothing', async (t) => {
  const { place, work, hook, clock, admin } = await startHooked(t);
  hook.answer = (response, { event }) => response.writeHead(event.data.reference === 'b' ? 500 : 204).end();
  await place('a', 'b', 'c');
  const since = clock.now();
  const waits = [];
  for (let attempt = 1; attempt <= 13; attempt++) {
    await work();
    await work();
    const { nextAttemptAt } = (await hook.state()).failure;
    waits.push((Date.parse(nextAttemptAt) - Date.parse(clock.now())) / 1000);
    if (attempt < 13) clock.set(nextAttemptAt);
  }
  t.strictSame(waits, [2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 3600, 3600]);
  t.match((await admin.get('/v1/webhooks')).body.data, [
    {
      status: 'failing',
      nextSeq: hook.deliveries[1].event.seq,
      failure: { attempts: 13, since, error: 'answered 500' },
    },
  ]);

  hook.answer = answerWith(200);
  ok(await admin.post(`${hook.path}/retry`));
  await work();
  t.strictSame(hook.references(), ['a', ...Array(14).fill('b'), 'c']);
  t.equal(new Set(hook.deliveries.map(({ headers }) => headers['webhook-id'])).size, 3, 'a repeat keeps its id');
  t.match(await hook.state(), { status: 'active', failure: null });
});

t.test('an admin can skip an event, replay, pause and remove', async (t) => {
  const { place, work, hook, admin, services, accountId } = await startHooked(t);
  hook.answer = (response, { event }) => response.writeHead(event.data.reference === 'bad' ? 400 : 200).end();
  await place('bad', 'a');
  await work();
  const stuckAt = (await hook.state()).nextSeq;
  for (const _ of ['skip', 'replay']) {
    ok(await admin.patch(hook.path, { nextSeq: stuckAt + 1 }));
    await work();
  }
  t.strictSame(hook.references(), ['bad', 'a', 'a']);
  t.match(await admin.patch(hook.path, { nextSeq: 9999 }), { status: 400, body: { errors: [{ path: 'nextSeq' }] } });

  await services.writer.run(newOrigin(accountId, 'cli'), pauseWebhooks);
  await place('b');
  await work();
  t.match([await hook.state(), hook.deliveries.length], [{ status: 'paused' }, 3]);
  ok(await admin.patch(hook.path, { paused: false }));
  await work();
  await place('c');
  ok(await admin.delete(hook.path));
  await work();
  t.strictSame(hook.references(), ['bad', 'a', 'a', 'b']);
});

t.test('after a rotation both secrets verify for a day, and then only the new one', async (t) => {
  const { place, work, hook, admin, clock } = await startHooked(t);
  const rotated = ok(await admin.post(`${hook.path}/secret`));
  t.not(rotated.secret, hook.secret);
  await place('during');
  await work();
  t.ok(verify(hook.secret, hook.deliveries[0]) && verify(rotated.secret, hook.deliveries[0]));

  clock.set(rotated.previousSecretExpiresAt);
  await place('after');
  await work();
  const { headers, body } = hook.deliveries[1];
  const signature = new Webhook(rotated.secret).sign(headers['webhook-id'], new Date(clock.now()), body);
  t.equal(headers['webhook-signature'], signature);
});

t.test('an endpoint that hangs or is down delays neither another endpoint nor a shutdown', async (t) => {
  const world = await startHooked(t, { workers: true });
  const [down, healthy] = [await subscribe(t, world), await subscribe(t, world)];
  world.hook.answer = () => {};
  down.close();
  await world.place('a');
  await world.hook.received(1);
  await world.place('b');
  await healthy.received(2);
  t.match(await world.hook.state(), { failure: null }, 'the first request is still hanging');
  t.match(await down.state(), { failure: { error: 'ECONNREFUSED' } });

  await world.stop();
  world.hook.answer = answerWith(200);
  const next = await startServer(t, { ...world, env: allowLoopback });
  await next.work();
  t.strictSame(world.hook.references(), ['a', 'a', 'b'], 'the next start carries on at once');
});

t.test('silence and a redirect are failures', async (t) => {
  const { place, work, hook, services, admin } = await startHooked(t);
  hook.answer = () => {};
  await place('a');
  const impatient = webhookSender(services, 20);
  while (await impatient.runOnce());
  t.match(await hook.state(), { failure: { error: 'No answer within' } });

  const elsewhere = await startReceiver(t);
  hook.answer = answerWith(307, { location: elsewhere.url });
  ok(await admin.post(`${hook.path}/retry`));
  await work();
  t.match(await hook.state(), { failure: { error: '307. Redirects are not followed' } });
  t.equal(elsewhere.connections, 0);
});

t.test('two nodes send each event once and in order, and one takes over from a node that died', async (t) => {
  const world = await startHooked(t, { agent: { mandate: { unattendedLimitMinor: null } } });
  const { hook, services, clock } = world;
  const other = await startServer(t, { ...world, env: allowLoopback });
  await Promise.all(Array.from({ length: 260 }, () => world.agent.order(pens(1))));
  await Promise.all([world.work(), other.work()]);
  const placed = (await world.events()).filter((event) => event.type === 'order.placed');
  t.equal(placed.length, 260);
  t.strictSame(
    hook.references(),
    placed.map((event) => event.data.reference),
  );

  hook.deliveries.length = 0;
  await world.place('orphan');
  const asDyingNode = (work) => services.writer.run(newOrigin(world.accountId, 'system'), work);
  const { cursor }: any = await asDyingNode((books) => takeLease(books, hook.id));
  await other.work();
  t.strictSame(hook.references(), []);
  clock.advance(leaseSeconds);
  await other.work();
  await asDyingNode((books) => returnLease(books, cursor, { nextSeq: cursor.nextSeq, error: 'Too late to say.' }));
  await other.work();
  t.strictSame(hook.references(), ['orphan']);
  t.match(await hook.state(), { status: 'active' });
});

t.test('a private address is refused when it is given, and again on connecting', async (t) => {
  const world = await startHooked(t);
  const { hook } = world;
  const strict = await startServer(t, { deployment: world.deployment, clock: world.clock });
  const admin = strict.api(world.admin.key);
  const refusal = { status: 400, body: { errors: [{ path: 'url', message: 'COUNTERSIGN_WEBHOOK_ALLOWED_RANGES' }] } };
  const byName = `https://localhost:${hook.port}/`;
  for (const url of [hook.url, byName]) {
    t.match(await admin.post('/v1/webhooks', { url, types: ['*'] }), refusal);
    t.match(await admin.patch(hook.path, { url }), refusal);
    ok(await world.admin.patch(hook.path, { url }));
    await world.place(url);
    await strict.work();
    t.match(await hook.state(), { failure: { error: 'not sent to a private address' } }, url);
  }
  t.equal(hook.connections, 0);
});

t.test('bad settings are refused by name', async (t) => {
  const { admin, hook } = await startHooked(t);
  async function faultIn(fields) {
    const { body } = await admin.post('/v1/webhooks', { url: hook.url, types: ['*'], ...fields });
    return body.detail;
  }
  t.match(await faultIn({ types: ['order.placed', 'order.place'] }), 'types[1]: There is no such event type');
  t.match(await faultIn({ types: [] }), 'types: Name at least one');
  t.match(await faultIn({ url: 'not a URL' }), 'url: Give a URL');
  t.match(await faultIn({ url: hook.url.replace('//', '//user:word@') }), 'url: Leave the password out');
  for (let count = 1; count < 20; count++) t.equal(await faultIn({}), undefined);
  t.match(await faultIn({}), '20 webhooks at most');
});

t.test("promise 10, accounts are sealed: a webhook is its own account's, and only an admin's", async (t) => {
  const world = await startHooked(t);
  const { admin, agent } = await addAccount(world);
  const { path } = world.hook;
  const tries = (api) => [
    api.get(path),
    api.patch(path, {}),
    api.delete(path),
    api.post(`${path}/secret`),
    api.post(`${path}/retry`),
  ];
  const statuses = async (api) => new Set((await Promise.all(tries(api))).map((reply) => reply.status));
  t.strictSame([await statuses(admin), await statuses(world.agent)], [new Set([404]), new Set([403])]);
  t.strictSame((await admin.get('/v1/webhooks')).body.data, []);
  ok(await agent.order(pens(1)));
  await world.work();
  t.strictSame(world.hook.deliveries, []);
});
