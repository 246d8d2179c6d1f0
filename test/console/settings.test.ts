import { Webhook } from 'standardwebhooks';
import t from 'tap';
import { people } from '../../src/accounts/store.ts';
import { ok } from '../support/api.ts';
import { signInToConsole } from '../support/console.ts';
import { allowLoopback, startReceiver } from '../support/receiver.ts';
import { pens, startWorld } from '../support/world.ts';

const world = await startWorld(t, { env: allowLoopback });
const { admin, agent } = world;
const owner = await signInToConsole(world, 'owner@example.com');

t.test('settings are saved in major units and everyday durations', async (t) => {
  const page = await owner.open('/console/settings');
  const refused = await page.submit('save', { approvalThresholdMinor: '', orderApprovalTtlSeconds: '400' });
  t.match(refused, { status: 400, text: /This is required.*a second to a year/ });
  const typed = { approvalThresholdMinor: '9.50', orderApprovalTtlSeconds: '36', orderApprovalTtlSecondsUnit: 'hours' };
  const saved = await refused.submit('save', { ...typed, timeZone: 'Asia/Tokyo' });
  t.has(saved.valuesOf('save'), typed);
  t.has(ok(await admin.get('/v1/account')), {
    approvalThresholdMinor: 950,
    orderApprovalTtlSeconds: 129_600,
    actionApprovalTtlSeconds: 900,
    timeZone: 'Asia/Tokyo',
  });
});

t.test('a person is added and removed, but never the last owner', async (t) => {
  const page = await owner.open('/console/people');
  const typed = { name: 'Bookkeeper', email: 'books@example.com', roles: 'auditor' };
  t.match((await page.submit('add', { ...typed, roles: undefined })).text, /Choose at least one role/);
  const added = await page.submit('add', typed);
  t.match((await page.submit('add', typed)).text, /Someone here already has this address/);
  const bookkeeper = await signInToConsole(world, typed.email);
  t.equal((await bookkeeper.open('/console')).path, '/console/decisions');
  await added.submit('remove', { target: ok(await admin.get('/v1/people')).data.at(-1).id });
  t.match((await bookkeeper.open('/console')).path, /^\/signin/);
  t.match(await added.submit('remove', { target: world.ownerId }), { status: 403, text: /the last owner/ });
});

t.test('a key is shown once, made once, and revoked', async (t) => {
  const page = await owner.open('/console/keys');
  const replies = await Promise.all([1, 2].map(() => page.submit('issue', { name: 'Accounts office' })));
  const [secret, ...others] = replies.flatMap(({ text }) => text.match(/cs_auditor_\w+/g) ?? []);
  t.strictSame(others, []);
  t.equal((await world.api(secret).get('/v1/decisions')).status, 200);
  t.notMatch((await owner.open('/console/keys')).html, secret);
  await page.submit('revoke', { target: ok(await admin.get('/v1/keys')).data.at(-1).id });
  t.equal((await world.api(secret).get('/v1/decisions')).status, 401);
});

t.test('a tool is registered, edited and removed', async (t) => {
  const blank = await owner.open('/console/tools/edit');
  const typed = { name: 'crm/contacts.find', title: 'Find contacts', effect: 'read', risk: 'none' };
  const call = (reference) => agent.act({ reference, tool: typed.name, params: {} });
  t.match((await blank.submit('save', { ...typed, risk: 'spend' })).text, /must say where its amount is/);
  const list = await blank.submit('save', typed);
  t.equal((await call('read')).status, 201);
  t.match((await blank.submit('save', { ...typed, effect: 'delete' })).text, /already registered/);

  const form = await owner.open(list.links.find((link) => link.includes('name=')));
  const edited = await form.submit('save', { effect: 'write', ttlSeconds: '5' });
  t.has(ok(await admin.get('/v1/tools')).data, [{ ...typed, effect: 'write', ttlSeconds: 300, alwaysAsk: true }]);
  t.match((await edited.submit('remove')).text, /No tools are registered/);
});

t.test('mail that fails is pointed out, and sent by the retry button', async (t) => {
  world.smtp.refuse = true;
  await agent.order(pens(10));
  await world.work();
  t.match((await owner.open('/console')).text, /Some mail is not getting through/);
  const page = await owner.open('/console/mail');
  t.match(page.text, /Approval request To owner@example\.com .*Try later/);
  world.smtp.refuse = false;
  const sent = world.smtp.messages.length;
  await page.submit('retry');
  await world.work();
  t.equal(world.smtp.messages.length, sent + 1);
  t.match((await owner.open('/console/mail')).text, /No mail is failing/);
});

t.test('a webhook is added once, retried after a failure, given a new secret, paused and removed', async (t) => {
  const receiver = await startReceiver(t);
  const empty = await owner.open('/console/webhooks');
  const secretOn = ({ text }) => /whsec_\S+/.exec(text)?.[0];
  t.match(
    (await empty.submit('add', { url: receiver.url, types: 'order.*, order.plaed' })).text,
    /Entry 2: There is no/,
  );
  const first = secretOn(await empty.submit('add', { url: receiver.url }));
  t.match((await empty.submit('add', { url: receiver.url })).text, /already has this URL/);

  receiver.answer = (response) => response.writeHead(503).end();
  ok(await agent.order(pens(1)));
  await world.work();
  t.match((await owner.open('/console')).text, /A webhook is failing/);
  const failing = await owner.open('/console/webhooks');
  t.match(failing.text, /Failing Event \d+ is not delivered after 1 attempt.*503/);
  t.equal(secretOn(failing), undefined);
  const second = secretOn(await failing.submit('rotate-secret'));
  t.equal((await failing.submit('rotate-secret')).status, 409);

  receiver.answer = (response) => response.end();
  await failing.submit('retry');
  await world.work();
  const { body, headers } = receiver.deliveries[1];
  for (const secret of [first, second]) {
    const signature = new Webhook(secret).sign(
      headers['webhook-id'],
      new Date(headers['webhook-timestamp'] * 1000),
      body,
    );
    t.match(headers['webhook-signature'], signature);
  }
  const paused = await failing.submit('pause');
  t.match(paused.text, /Paused/);
  t.match((await paused.submit('resume')).text, /Active/);
  t.match((await paused.submit('remove')).text, /No webhooks yet/);
});

t.test('once anyone has a passkey, an owner who came by mail can pause an agent but not free it', async (t) => {
  const { id } = ok(await admin.post('/v1/people', { name: 'Lead', email: 'lead@example.com', roles: ['approver'] }));
  const { db } = world.services;
  await db.transaction((tx) => tx.query(tx.sql(people.name).where({ id }).update({ hasPasskey: true })));
  const page = await owner.open(`/console/agents/${agent.id}`);
  t.match(page.text, /You can look, but not make changes/);
  const paused = await page.submit('pause');
  t.equal((await paused.submit('resume')).status, 403);
  t.equal((await agent.order(pens(1))).code, 'agent_suspended');
});
