import { once } from 'node:events';
import { inspect } from 'node:util';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import t from 'tap';
import {
  ApprovalRequiredError,
  ConnectionError,
  Countersign,
  VerificationError,
  verifyReceipt,
  verifyWebhook,
} from '../../src/client/index.ts';
import { allowLoopback, startReceiver } from '../support/receiver.ts';
import { startServer } from '../support/server.ts';
import { addAccount, pens, startWorld } from '../support/world.ts';
import { badGateway, drop, hang, loseReply, rateLimited, startNetwork, unavailable } from './network.ts';

const server = await startServer(t);
const note = { title: 'Save a note', effect: 'write', risk: 'durable', reversible: true, alwaysAsk: false } as const;

/** `client` is the agent's, and reaches the server through `network`. */
async function setUp(t, options = {}) {
  const account = await addAccount(server);
  const network = await startNetwork(t, server.url);
  const admin = new Countersign({ url: server.url, key: account.admin.key });
  await admin.tools.register('note', note);
  const through = (key: string) => new Countersign({ url: network.url, key, ...options });
  const sayYes = { onApprovalRequired: ({ approvalId }) => account.approve(approvalId) };
  return {
    ...account,
    network,
    admin,
    through,
    sayYes,
    client: through(account.agent.key),
    adminKey: account.admin.key,
  };
}

t.test('create throws what the agent needs to show, and never retries it', async (t) => {
  const { client, network, approve } = await setUp(t);
  const order = pens(10);
  const error = await client.orders.create(order).catch((error) => error);
  t.type(error, ApprovalRequiredError);
  t.match(error, { code: 'approval_required', next: 'wait', promptMarkdown: '$10.00', approvalUrl: error.approvalId });
  t.equal(network.requests.length, 1);

  await approve(error.approvalId);
  const placed = await client.orders.place(order, { onApprovalRequired: () => t.fail('nobody is left to ask') });
  t.equal(placed.approvalId, error.approvalId);
  await t.rejects(client.orders.create(pens(1, { expectedTotalMinor: 1 })), { problem: { totalMinor: 100 } });
});

t.test('promise 1, fail closed: place and guard throw after a no or an expiry', async (t) => {
  const { client, reject, balance } = await setUp(t);
  const send = client.guard('send', () => t.fail('it ran'));
  const endings = {
    approval_rejected: ({ approvalId }) => reject(approvalId),
    approval_expired: () => server.clock.advance(86_400),
    approval_invalid: ({ approvalId }) => client.approvals.cancel(approvalId),
  };
  for (const [code, onApprovalRequired] of Object.entries(endings)) {
    await t.rejects(client.orders.place(pens(10), { onApprovalRequired }), { code });
    await t.rejects(send({}, { onApprovalRequired }), { code });
  }
  t.equal(await balance(), 100_000);
});

t.test('promise 5, once: an order is sent again unchanged after each kind of failure', async (t) => {
  const { client, network, balance } = await setUp(t);
  for (const fault of [unavailable, badGateway, loseReply]) {
    network.faults.push(fault);
    network.requests.length = 0;
    t.match(await client.orders.create(pens(1)), { replayed: fault === loseReply });
    t.strictSame(network.requests, [network.requests[0], network.requests[0]]);
  }
  t.equal(await balance(), 100_000 - 300);
});

t.test('what is unsafe to repeat is retried after a 429, and never after a 503 or a lost reply', async (t) => {
  const { through, adminKey, network, ownerId } = await setUp(t);
  const admin = through(adminKey);
  network.faults.push(unavailable);
  await t.rejects(admin.agents.create({ name: 'Second', principalIds: [ownerId] }), { code: 'unavailable' });
  network.faults.push(rateLimited, loseReply);
  await t.rejects(admin.agents.create({ name: 'Second', principalIds: [ownerId] }), ConnectionError);
  t.equal((await admin.agents.list()).data.length, 2);
});

t.test('retries end, a silent server times out, and a redirect is no success', async (t) => {
  const { client, network, agent } = await setUp(t, { retries: 1 });
  network.faults.push(unavailable, unavailable);
  await t.rejects(client.me(), { code: 'unavailable', retryable: true });
  const redirect = (response) => response.writeHead(301, { location: '/v1/orders' }).end();
  network.faults.push(redirect, redirect);
  await t.rejects(client.orders.create(pens(1)), { name: 'ConnectionError', message: 'HTTP 301' });
  const impatient = new Countersign({ url: network.url, key: agent.key, retries: 0, timeoutMs: 50 });
  network.faults.push(hang);
  await t.rejects(impatient.me(), { name: 'ConnectionError', message: 'no reply in 50 ms' });
});

t.test('a wait rides out a lost connection, and ends when it is aborted', async (t) => {
  const { client, network, approve } = await setUp(t, { retries: 0 });
  const { approvalId } = await client.orders.create(pens(10)).catch((error) => error);
  const controller = new AbortController();
  const abandoned = client.approvals.wait(approvalId, { signal: controller.signal });
  await network.seen(3);
  controller.abort(new Error('The user left.'));
  await t.rejects(abandoned, { message: 'The user left.' });

  network.faults.push(undefined, drop);
  const waiting = client.approvals.wait(approvalId);
  await network.seen(6);
  await approve(approvalId);
  t.match(await waiting, { status: 'approved' });
});

t.test('promise 5, once: guard runs once through a lost go-ahead, a race and a repeat', async (t) => {
  const { client, network } = await setUp(t);
  let runs = 0;
  const save = client.guard('note', () => ++runs);
  network.faults.push(loseReply);
  t.equal(await save({}, { reference: 'first' }), 1);
  await t.rejects(save({}, { reference: 'first' }), {
    code: 'already_ran',
    action: { outcome: { status: 'succeeded' } },
  });
  await Promise.allSettled(Array.from({ length: 10 }, () => save({}, { reference: 'second' })));
  t.equal(runs, 2);
});

t.test('promise 4, what was shown is what runs: guard keeps to the parameters that it showed', async (t) => {
  const { client, approve } = await setUp(t);
  const send = client.guard('send', (params) => params);
  const params = { to: ['one@example.com'], at: new Date(0) };
  function onApprovalRequired({ approvalId }) {
    params.to.push('two@example.com');
    return approve(approvalId);
  }
  t.strictSame(await send(params, { onApprovalRequired }), { to: ['one@example.com'], at: new Date(0) });
  for (const hidden of [new Set(['a']), Number.NaN, () => {}, { toJSON: () => 'harmless' }, new URL(server.url)]) {
    await t.rejects(send({ list: [{ hidden }] }), { name: 'TypeError', message: /not plain JSON/ });
  }
});

t.test("guard logs a failure, keeps a result whose report is lost, and holds a test agent's tool back", async (t) => {
  const { client, network, events, through, addAgent } = await setUp(t, { retries: 0 });
  await t.rejects(client.guard('note', () => Promise.reject(new Error('Disk full')))({}), { message: 'Disk full' });
  t.equal((await events()).at(-1).type, 'action.failed');

  network.faults.push(undefined, drop);
  const warned = once(process, 'warning');
  t.equal(await client.guard('note', () => 'saved')({}), 'saved');
  t.match(await warned, [{ name: 'CountersignWarning', message: 'was not recorded' }]);

  const save = through((await addAgent({ test: true })).key).guard('note', () => 'saved');
  await t.rejects(save({}), { name: 'NotRunError', code: 'test_mode' });
  t.equal(await save({}, { runInTest: true }), 'saved');
});

t.test('a list gives one page when awaited, and every page when iterated', async (t) => {
  const { client } = await setUp(t);
  const placed = [];
  for (let count = 0; count < 5; count++) placed.push((await client.orders.create(pens(1))).id);
  t.match(await client.orders.list({ limit: 2 }), { data: { length: 2 }, nextCursor: String });
  const listed = [];
  for await (const { id } of client.orders.list({ limit: 2, order: 'asc' })) listed.push(id);
  t.strictSame(listed, placed);
});

t.test('a host watches its conversation across a cut connection, until its key is revoked', async (t) => {
  const { admin, agent, ownerId, through, network } = await setUp(t);
  const key = await admin.keys.create({ role: 'host', name: 'Chat' });
  const host = through(key.key);
  const { id } = await host.conversations.create({ agentId: agent.id, principalId: ownerId });
  const changes = host.conversations.watch(id);
  t.strictSame((await changes.next()).value.pendingApprovals, []);
  await agent.act({ reference: 'call', tool: 'send', params: { text: 'Grüße' }, conversationId: id });
  t.match((await changes.next()).value, { pendingApprovals: [{ params: { text: 'Grüße' } }] });
  network.cut();
  await agent.post(`/v1/conversations/${id}/taint`, { source: 'a web page' });
  t.match((await changes.next()).value, { tainted: true });

  const controller = new AbortController();
  const second = host.conversations.watch(id, { signal: controller.signal });
  await second.next();
  setFlagsFromString('--expose-gc');
  runInNewContext('gc')();
  controller.abort();
  await t.rejects(second.next(), { name: 'AbortError' }, 'an abort outlives a garbage collection');

  await admin.keys.revoke(key.id);
  await t.rejects(changes.next(), { code: 'unauthorized' });
});

t.test('only a live, unaltered receipt of this account verifies', async (t) => {
  const { client, admin, accountId, addAgent, through, sayYes } = await setUp(t);
  const receiptOf = async (buyer) => buyer.orders.receipt((await buyer.orders.place(pens(10), sayYes)).id);
  const live = await receiptOf(client);
  const test = await receiptOf(through((await addAgent({ test: true })).key));
  const jwks = await client.receipts.jwks();
  t.match(verifyReceipt(live, { jwks, accountId }), { totalMinor: 1000, items: [{ sku: 'PEN-1' }] });
  t.match(verifyReceipt(test, { jwks, accountId, test: true }), { funding: 'none' });

  const [header, claims, signature] = live.split('.');
  const dearer = Buffer.from(Buffer.from(claims, 'base64url').toString().replace(':1000', ':9000')).toString(
    'base64url',
  );
  const { signedApproval } = (await admin.decisions.list({ order: 'asc' })).data[0];
  for (const token of [test, `${header}.${dearer}.${signature}`, signedApproval, await admin.audit.checkpoint(), '']) {
    t.throws(() => verifyReceipt(token, { jwks, accountId }), VerificationError);
  }
  t.throws(() => verifyReceipt(live, { jwks, accountId, test: true }), VerificationError);
  await t.rejects(client.receipts.verify(live, { accountId: 'acc_other' }), { message: 'another account' });
});

t.test('only an unaltered delivery with its own secret verifies', async (t) => {
  // Its own server, whose clock has not been moved: a delivery's age is checked against the real one.
  const world = await startWorld(t, { env: allowLoopback });
  const admin = new Countersign({ url: world.url, key: world.admin.key });
  const receiver = await startReceiver(t);
  const { secret } = await admin.webhooks.create({ url: receiver.url, types: ['order.placed'] });
  const other = await admin.webhooks.create({ url: receiver.url, types: ['agent.updated'] });
  const order = (await world.agent.order(pens(1))).body;
  await world.work();
  const [{ body, headers }] = receiver.deliveries;
  t.match(verifyWebhook(body, headers, secret), { type: 'order.placed', data: { orderId: order.id } });
  t.match(verifyWebhook(Buffer.from(body), new Headers(headers), secret), { type: 'order.placed' });
  t.throws(() => verifyWebhook(body.replace(':100', ':900'), headers, secret), VerificationError);
  t.throws(() => verifyWebhook(body, headers, other.secret), VerificationError);
  t.throws(() => verifyWebhook(body, {}, secret), VerificationError);
});

t.test('bad settings and ids are named, and the key shows nowhere', async (t) => {
  const { client, agent, network } = await setUp(t, { retries: 0 });
  t.throws(() => new Countersign({ url: server.url, key: undefined }), { message: '`key`' });
  t.throws(() => new Countersign({ url: server.url, key: 'two\nlines' }), { message: /^(?!.*lines).*`key`/s });
  t.throws(() => new Countersign({ url: 'localhost:8420', key: agent.key }), { message: '`url`' });
  for (const id of ['', '..', undefined]) await t.rejects(async () => client.orders.get(id), TypeError);
  await t.rejects(client.orders.get('../me'), { code: 'not_found' });

  network.faults.push(drop);
  const error = await client.me().catch((error) => error);
  t.notMatch(inspect([client, error], { depth: null, showHidden: true }) + JSON.stringify(client), agent.key);
});
