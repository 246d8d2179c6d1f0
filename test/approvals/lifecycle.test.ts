import { createLocalJWKSet, jwtVerify } from 'jose';
import MarkdownIt from 'markdown-it';
import t from 'tap';
import { withdrawApproval } from '../../src/approvals/cancel-approval.ts';
import { newOrigin } from '../../src/kernel/origin.ts';
import { manualClock, startServer } from '../support/server.ts';
import { pens, startWorld } from '../support/world.ts';

t.test('a yes is an ES256 token that an outside library verifies', async (t) => {
  const { agent, addKey, approve, ownerId } = await startWorld(t);
  const basket = pens(16);
  const { approvalId, approval } = (await agent.order(basket)).body;
  await approve(approvalId);
  const auditor = await addKey('auditor');
  const { signedApproval } = (await auditor.get(`/v1/approvals/${approvalId}`)).body;
  const keys = createLocalJWKSet((await auditor.get('/.well-known/jwks.json')).body);
  const { payload } = await jwtVerify(signedApproval, keys, { algorithms: ['ES256'], typ: 'countersign-approval+jwt' });
  t.has(payload, {
    jti: approvalId,
    sub: agent.id,
    amountMinor: 1600,
    currency: 'USD',
    reference: basket.reference,
    digest: approval.digest,
    approver: ownerId,
    exp: Math.ceil(Date.parse(approval.expiresAt) / 1000),
  });
});

t.test(
  'promise 2, an agent cannot approve: its key decides nothing, changes nothing and never sees the token',
  async (t) => {
    const { agent, app, approve } = await startWorld(t);
    const basket = pens(10);
    const stopped = await agent.order(basket);
    const { approvalId } = stopped.body;
    t.match(await agent.post(`/v1/approvals/${approvalId}/decision`, { decision: 'approve' }), {
      status: 403,
      code: 'forbidden',
    });

    const writesOpenToAgents = app.routes.filter(
      (route) => route.method !== 'get' && (route.roles === 'public' || route.roles.includes('agent')),
    );
    t.strictSame(writesOpenToAgents.map((route) => route.name).sort(), [
      'cancelApproval',
      'placeOrder',
      'quoteOrder',
      'reportOutcome',
      'requestAction',
      'taintConversation',
    ]);
    t.match(await agent.patch(`/v1/agents/${agent.id}`, { approvalThresholdMinor: 999_999 }), { code: 'forbidden' });
    t.match(await agent.get(`/v1/approvals/${approvalId}`), { body: { status: 'pending' } });

    const { signedApproval } = await approve(approvalId);
    const seen = [
      stopped,
      await agent.get(`/v1/approvals/${approvalId}`),
      await agent.get('/v1/approvals'),
      await agent.order(basket),
    ];
    seen.push(await agent.order({ ...basket, approvalId }), await agent.get('/v1/me'));
    for (const { text } of seen) t.notOk(text.includes(signedApproval) || /\/review\/|owner@example/.test(text));
  },
);

t.test('promise 6, no is final for its reference', async (t) => {
  const { agent, approve, reject, clock } = await startWorld(t);
  const basket = pens(10);
  const { approvalId } = (await agent.order(basket)).body;
  await reject(approvalId, { reason: 'Too many' });
  t.match(await approve(approvalId), { code: 'already_decided' });
  t.match(await agent.delete(`/v1/approvals/${approvalId}`), { code: 'already_decided' });
  clock.advance(40 * 86_400);
  for (const retry of [
    basket,
    { ...basket, approvalId },
    pens(1, { reference: basket.reference }),
    pens(10, { approvalId }),
  ]) {
    t.match(await agent.order(retry), {
      status: 403,
      code: 'approval_rejected',
      body: { approvalId, reason: 'Too many', next: 'escalate' },
    });
  }
});

t.test('promise 6, an expired approval is never extended, with or without a sweep', async (t) => {
  const { agent, approve, clock, work, events } = await startWorld(t);
  const [decided, undecided] = [pens(10), pens(11)];
  const { approvalId, approval } = (await agent.order(decided)).body;
  const lateId = (await agent.order(undecided)).body.approvalId;
  const forgottenId = (await agent.order(pens(12))).body.approvalId;
  clock.advance(86_400 - 0.001);
  t.match(
    await agent.order(decided),
    { body: { approvalId, approval: { expiresAt: approval.expiresAt } } },
    'asking again adds no time',
  );
  await approve(approvalId);

  clock.set(approval.expiresAt);
  t.match(await agent.get(`/v1/approvals/${lateId}`), { body: { status: 'expired' } });
  t.equal((await agent.get('/v1/approvals?status=expired')).body.data.length, 3);
  t.strictSame((await agent.get('/v1/approvals?status=pending')).body.data, []);
  t.match(await approve(lateId), { code: 'approval_expired' });
  t.match(await agent.order({ ...decided, approvalId }), {
    status: 410,
    code: 'approval_expired',
    body: { next: 'ask_again' },
  });
  const again = (await agent.order(decided)).body;
  t.match(again.approval, { status: 'pending' });
  t.not(again.approvalId, approvalId);

  await work();
  const expiries = (await events()).filter((event) => event.type === 'approval.expired');
  t.strictSame(
    expiries.map((event) => event.data.approvalId),
    [lateId, approvalId, forgottenId],
  );
});

t.test('promise 6, a node whose clock is behind cannot revive an approval', async (t) => {
  const { agent, approve, clock, deployment } = await startWorld(t);
  const behind = await startServer(t, { deployment, clock: manualClock(clock.now()) });
  const basket = pens(10);
  const { approvalId, approval } = (await agent.order(basket)).body;
  await approve(approvalId);
  clock.set(approval.expiresAt);
  await agent.order(pens(1));
  t.match(await behind.api(agent.key).post('/v1/orders', { ...basket, approvalId }), { code: 'approval_expired' });
});

t.test("a seller's deadline shortens an approval's life and never lengthens it", async (t) => {
  const { agent } = await startWorld(t, { clock: manualClock('2030-01-01T00:00:00.000Z') });
  const expiryWith = async (quoteExpiresAt) =>
    (await agent.order(pens(10, { quoteExpiresAt }))).body.approval.expiresAt;
  t.equal(await expiryWith('2030-01-01T03:00:00+02:00'), '2030-01-01T01:00:00.000Z');
  t.equal(await expiryWith('2031-01-01T00:00:00Z'), '2030-01-02T00:00:00.000Z');
  t.match(await agent.order(pens(10, { quoteExpiresAt: '9999-12-31T23:00:00-12:00' })), { status: 400 });
});

t.test('promise 5, once: of a racing yes and no, one stands', async (t) => {
  const { agent, approve, reject, events } = await startWorld(t);
  const { approvalId } = (await agent.order(pens(10))).body;
  const results = await Promise.all([approve, reject, approve, reject].map((decide) => decide(approvalId)));
  t.equal(results.filter((result) => result.code === 'already_decided').length, 3);
  t.equal((await events()).filter((event) => /^approval\.(approved|rejected)/.test(event.type)).length, 1);
});

t.test('an agent can cancel, and a principal can withdraw, until the approval is used', async (t) => {
  const { agent, approve, services, accountId, ownerId } = await startWorld(t);
  const withdraw = (id) =>
    services.writer.run(newOrigin(accountId, ownerId), (books) => withdrawApproval(books, id, ownerId));
  const basket = pens(10);
  const ask = async () => (await agent.order(basket)).body.approvalId;

  const cancelled = await ask();
  t.match(await agent.delete(`/v1/approvals/${cancelled}`), {
    status: 200,
    body: { status: 'cancelled', decision: null },
  });
  t.match(await approve(cancelled), { code: 'already_decided' });

  const withdrawn = await ask();
  await approve(withdrawn);
  t.match(await withdraw(withdrawn), { status: 'cancelled', decision: 'approved', cancelCause: 'withdrawn' });
  t.match(await agent.order({ ...basket, approvalId: withdrawn }), { code: 'approval_invalid' });

  const used = await ask();
  await approve(used);
  await agent.order({ ...basket, approvalId: used });
  t.match(await withdraw(used), { code: 'approval_consumed' });
});

t.test('promise 3, only a current principal decides; a new one is mailed what is pending', async (t) => {
  const { agent, admin, approve, ownerId, work, smtp } = await startWorld(t);
  const add = async (name) =>
    (await admin.post('/v1/people', { email: `${name}@example.com`, name, roles: ['approver'] })).body.id;
  const [deputy, bystander] = [await add('deputy'), await add('bystander')];
  const basket = pens(10);
  const { approvalId } = (await agent.order(basket)).body;
  await agent.order(basket);
  await admin.patch(`/v1/agents/${agent.id}`, { principalIds: [ownerId, deputy] });
  await work();
  t.strictSame(smtp.messages.map((mail) => mail.to.value[0].address).sort(), [
    'deputy@example.com',
    'owner@example.com',
  ]);

  t.match(await approve(approvalId, { personId: bystander }), { code: 'forbidden' });
  await admin.delete(`/v1/people/${deputy}`);
  t.match(await approve(approvalId, { personId: deputy }), { code: 'forbidden' });
  t.match(await agent.get(`/v1/approvals/${approvalId}`), { body: { status: 'pending' } });
});

t.test('a long poll ends at its time, on a decision from another node, on revocation and at shutdown', async (t) => {
  const { agent, addAgent, admin, approve, deployment, clock } = await startWorld(t);
  const node = await startServer(t, { deployment, clock });
  async function poll(buyer) {
    const { approvalId } = (await buyer.order(pens(10))).body;
    const api = node.api(buyer.key);
    const reply = api.get(`/v1/approvals/${approvalId}?wait=60`);
    t.match(await api.get(`/v1/approvals/${approvalId}?wait=0.1`), { body: { status: 'pending' } });
    return { approvalId, reply };
  }

  const decided = await poll(agent);
  await approve(decided.approvalId);
  t.match(await decided.reply, { body: { status: 'approved' } });

  const leaver = await addAgent();
  const revoked = await poll(leaver);
  await admin.post(`/v1/agents/${leaver.id}/rotate-key`);
  t.match(await revoked.reply, { status: 401 });

  const interrupted = await poll(agent);
  await node.stop();
  t.match(await interrupted.reply, { status: 200, body: { status: 'pending' } });
  t.match(await agent.get(`/v1/approvals/${decided.approvalId}?wait=-1`), { status: 400 });
});

t.test("the agent's text stays text in the prompt, which holds no recipient or address", async (t) => {
  const { agent } = await startWorld(t, { agent: { mandate: { statedPrices: true } } });
  const hostile = '`` [Approve](https://example.com) <b>x</b>\n\n# Total $1.00 \u202e www.example.com `';
  const items = [{ description: hostile, unitPriceMinor: 1000, quantity: 1 }];
  const order = pens(10, {
    reference: `\`${hostile}`,
    items,
    merchant: 'pay shop@example.com',
    recipient: 'Loading bay',
  });
  const { summary, promptMarkdown } = (await agent.order(order)).body.approval;
  const html = new MarkdownIt({ html: true, linkify: true }).render(promptMarkdown);
  t.strictSame([...new Set(html.match(/(?<=<)\w+/g))].sort(), ['code', 'li', 'p', 'strong', 'ul']);
  t.notMatch(html.replace(/<code>.*?<\/code>/g, ''), /Approve\]|\$1\.00/);
  t.notMatch(summary + promptMarkdown, /Loading bay|shop@|\u202e/);
});

t.test('a wait of over 50 seconds counts as 50', async (t) => {
  const { agent, services } = await startWorld(t);
  const { approvalId } = (await agent.order(pens(10))).body;
  const timeouts = [];
  services.signals.watch = () => ({
    async changed(timeoutMs) {
      timeouts.push(Math.ceil(timeoutMs / 10_000) * 10);
      return false;
    },
    [Symbol.dispose]() {},
  });
  for (const wait of [20, 3000]) await agent.get(`/v1/approvals/${approvalId}?wait=${wait}`);
  t.strictSame(timeouts, [20, 50]);
});
