import { createLocalJWKSet, jwtVerify } from 'jose';
import t from 'tap';
import { pens, startWorld } from '../support/world.ts';

t.test('a credit happens once for each reference, however it races', async (t) => {
  const { admin, balance } = await startWorld(t, { balanceMinor: 0 });
  const credit = (amountMinor, reference = 'march') => admin.post('/v1/wallet/credits', { amountMinor, reference });
  const replies = await Promise.all(Array.from({ length: 8 }, () => credit(500)));
  t.strictSame(replies.map((reply) => reply.status).sort(), [...Array(7).fill(200), 201]);
  t.match(await credit(501), { status: 409, code: 'reference_conflict' });
  t.match(await credit(0, 'nothing'), { status: 400 });
  t.match(await credit(Number.MAX_SAFE_INTEGER, 'too much'), { status: 400 });
  t.match(await credit(Number.MAX_SAFE_INTEGER - 500, 'the most'), { status: 201 });
  t.equal(await balance(), Number.MAX_SAFE_INTEGER);
});

t.test(
  'promise 7, money is conserved: refunds restore the wallet, never past the total and never a limit',
  async (t) => {
    const { agent, admin } = await startWorld(t, { balanceMinor: 1000, agent: { mandate: { dailyLimitMinor: 900 } } });
    const { id } = (await agent.order(pens(9))).body;
    const refund = (amountMinor, reference) => admin.post(`/v1/orders/${id}/refunds`, { amountMinor, reference });
    t.match(await refund(100, 'first'), { status: 201 });
    t.match(await refund(100, 'first'), { status: 200, body: { replayed: true } });
    t.match(await refund(200, 'first'), { code: 'reference_conflict' });
    const racing = await Promise.all([1, 2, 3, 4].map((n) => refund(400, `race-${n}`)));
    t.strictSame(racing.map((reply) => reply.status).sort(), [201, 201, 400, 400]);

    t.match(await agent.get(`/v1/orders/${id}`), { body: { refundedMinor: 900 } });
    t.match(await agent.order(pens(1)), { code: 'limit_exceeded' });
    const { data } = (await admin.get('/v1/wallet/entries')).body;
    t.strictSame(
      data.map((entry) => [entry.type, entry.amountMinor, entry.balanceMinor]),
      [
        ['credit', 1000, 1000],
        ['debit', -900, 100],
        ['refund', 100, 200],
        ['refund', 400, 600],
        ['refund', 400, 1000],
      ],
    );
  },
);

t.test('external funding leaves the wallet alone, even if the account goes back to it before a refund', async (t) => {
  const { agent, admin, balance } = await startWorld(t, { balanceMinor: 0 });
  await admin.patch('/v1/account', { funding: 'external' });
  const placed = await agent.order(pens(5));
  t.match(placed, { status: 201, body: { funding: 'external' } });
  t.match(await agent.get('/v1/me'), { body: { balanceMinor: null } });
  await admin.patch('/v1/account', { funding: 'wallet' });
  t.match(await admin.post(`/v1/orders/${placed.body.id}/refunds`, { amountMinor: 500, reference: 'back' }), {
    status: 201,
  });
  t.equal(await balance(), 0);
});

t.test(
  "a test agent has a tenth of the threshold, no wallet, and tokens that cannot pass for a live one's",
  async (t) => {
    const { agent: live, addAgent, admin, approve, balance, events } = await startWorld(t);
    const agent = await addAgent({ test: true });
    const basket = pens(1);
    const { approvalId, approval } = (await agent.order(basket)).body;
    t.match(approval, { test: true, thresholdMinor: 100, summary: /test/, promptMarkdown: /test/ });
    const { signedApproval } = await approve(approvalId);
    const { id } = (await agent.order({ ...basket, approvalId })).body;
    await admin.post(`/v1/orders/${id}/refunds`, { amountMinor: 100, reference: 'back' });
    t.equal(await balance(), 100_000);
    t.strictSame(
      (await events()).slice(-6).map((event) => event.type),
      [
        'approval.requested',
        'order.refused',
        'approval.approved',
        'approval.consumed',
        'order.placed',
        'order.refunded',
      ].map((type) => `test.${type}`),
    );
    t.match(await admin.patch(`/v1/agents/${agent.id}`, { test: false }), { status: 400 });

    const keys = createLocalJWKSet((await admin.get('/.well-known/jwks.json')).body);
    const receiptOf = async (buyer, orderId) => (await buyer.get(`/v1/orders/${orderId}/receipt`)).body.receipt;
    const asReceipt = { typ: 'countersign-receipt+jwt' };
    await t.rejects(jwtVerify(signedApproval, keys, { typ: 'countersign-approval+jwt' }), /typ/);
    await t.rejects(jwtVerify(await receiptOf(agent, id), keys, asReceipt), /typ/);
    const liveId = (await live.order(pens(2))).body.id;
    const { payload } = await jwtVerify(await receiptOf(live, liveId), keys, asReceipt);
    t.match(payload, {
      orderId: liveId,
      sub: live.id,
      totalMinor: 200,
      currency: 'USD',
      items: [{ sku: 'PEN-1', quantity: 2 }],
    });
  },
);

t.test('orders page newest first, and each agent sees its own', async (t) => {
  const { agent, addAgent, admin } = await startWorld(t);
  const other = await addAgent();
  const ids = [];
  for (const buyer of [agent, other, agent, agent])
    ids.unshift((await buyer.order(pens(1, { reference: `r${ids.length}` }))).body.id);
  const list = async (api, query = '') => (await api.get(`/v1/orders?${query}`)).body;
  const idsOf = (page) => page.data.map((order) => order.id);
  const first = await list(admin, 'limit=3');
  const second = await list(admin, `limit=3&cursor=${first.nextCursor}`);
  t.strictSame([...idsOf(first), ...idsOf(second), second.nextCursor], [...ids, null]);
  t.strictSame(idsOf(await list(other)), [ids[2]]);
  t.strictSame(idsOf(await list(other, `agentId=${agent.id}`)), []);
  t.strictSame(idsOf(await list(admin, 'reference=r1')), [ids[2]]);
});
