import t from 'tap';
import { startServer } from '../support/server.ts';
import { pens, startWorld } from '../support/world.ts';

t.test('a small order goes through, and a large one only after a yes', async (t) => {
  const { agent, approve, balance, events } = await startWorld(t);
  t.match(await agent.order(pens(9)), { status: 201, body: { totalMinor: 900, approvalId: null, replayed: false } });

  const basket = pens(10);
  const stopped = await agent.order(basket);
  t.match(stopped, {
    status: 403,
    code: 'approval_required',
    body: { next: 'wait', approval: { triggers: ['threshold'] } },
  });
  const { approvalId } = stopped.body;
  const waiting = agent.get(`/v1/approvals/${approvalId}?wait=30`);
  await approve(approvalId);
  t.match(await waiting, { body: { status: 'approved' } });
  t.match(await agent.order({ ...basket, approvalId }), { status: 201, body: { approvalId } });
  t.equal(await balance(), 100_000 - 1900);

  const trail = (await events()).filter((event) => event.correlationId === stopped.body.correlationId);
  t.strictSame(
    trail.map((event) => event.type),
    ['approval.requested', 'order.refused', 'approval.approved', 'approval.consumed', 'order.placed'],
  );
});

t.test('promise 1, fail closed: without a verified approval there is no order and no debit', async (t) => {
  const { agent, admin, balance } = await startWorld(t);
  const basket = pens(10);
  const { approvalId } = (await agent.order(basket)).body;
  t.match(await agent.order({ ...basket, approvalId }), { status: 403, code: 'approval_required' }, 'pending');
  t.match(await agent.order({ ...basket, approvalId: 'apr_madeup' }), { status: 403, code: 'approval_invalid' });
  t.match(
    await agent.order({ ...pens(1), approvalId: 'apr_madeup' }),
    { code: 'approval_invalid' },
    'even if none is needed',
  );
  t.match(await agent.order({ ...basket, approved: true }), { status: 400, body: { errors: [{ path: 'approved' }] } });
  t.match(await agent.order({ ...basket, ...pens(1), reference: basket.reference }), {
    code: 'approval_required',
    body: { approval: { triggers: ['asked_before'] } },
  });
  t.strictSame((await admin.get('/v1/orders')).body.data, []);
  t.equal(await balance(), 100_000);
});

t.test('promise 1, fail closed: a row edited to approved buys nothing', async (t) => {
  const { agent, approve, services, balance } = await startWorld(t);
  const edit = (id, changes) =>
    services.db.transaction((tx) => tx.query(tx.sql('approvals').where({ id }).update(changes)));
  const [honest, forged] = [pens(10), pens(500)];
  const honestId = (await agent.order(honest)).body.approvalId;
  const forgedId = (await agent.order(forged)).body.approvalId;
  const { signedApproval, approver } = await approve(honestId);

  await edit(forgedId, { status: 'approved', decision: 'approved', approver });
  t.match(await agent.order({ ...forged, approvalId: forgedId }), { code: 'approval_invalid' }, 'with no signature');
  await edit(forgedId, { signedApproval });
  t.match(await agent.order({ ...forged, approvalId: forgedId }), { code: 'approval_invalid' }, "with another's");
  await edit(honestId, { amountMinor: 50_000 });
  t.match(await agent.order({ ...honest, approvalId: honestId }), { code: 'approval_invalid' }, 'with a raised amount');
  await edit(honestId, { amountMinor: 1000, signedApproval: signedApproval.slice(0, -9) });
  t.match(await agent.order({ ...honest, approvalId: honestId }), { code: 'approval_invalid' }, 'with a cut signature');
  t.equal(await balance(), 100_000);
});

t.test('promise 4, what was shown is what runs: any change is refused, and the original still works', async (t) => {
  const { agent, addAgent, approve } = await startWorld(t);
  const basket = pens(12, {
    merchant: 'Stationers',
    recipient: 'Front desk',
    note: 'For the fair',
    metadata: { po: 7 },
  });
  const { approvalId } = (await agent.order(basket)).body;
  await approve(approvalId);

  const changes = [
    [{ reference: 'another' }, ['reference']],
    [{ merchant: 'Someone else' }, ['merchant']],
    [{ recipient: undefined }, ['recipient']],
    [{ note: 'For me' }, ['note']],
    [{ metadata: { po: '7' } }, ['metadata']],
    [{ items: [{ sku: 'PEN-1', quantity: 11 }], expectedTotalMinor: 1100 }, ['items']],
    [{ items: [{ sku: 'KIT-1', quantity: 2 }], expectedTotalMinor: 1618 }, ['items', 'amountMinor']],
  ];
  for (const [change, fields] of changes) {
    const { code, body } = await agent.order({ ...basket, ...change, approvalId });
    t.strictSame([code, body.fields], ['approval_mismatch', fields]);
  }
  t.match(await agent.order({ ...basket, currency: 'EUR', approvalId }), { code: 'outside_mandate' });
  t.match(await (await addAgent()).order({ ...basket, approvalId }), { code: 'approval_invalid' });
  t.match(await agent.order({ ...basket, approvalId }), { status: 201 });
});

t.test('promise 5, once: racing resumes on two nodes place one order', async (t) => {
  const { agent, approve, balance, deployment, clock } = await startWorld(t);
  const elsewhere = (await startServer(t, { deployment, clock })).api(agent.key);
  const basket = pens(20);
  const asks = await Promise.all(
    Array.from({ length: 10 }, (_, n) => (n % 2 ? agent : elsewhere).post('/v1/orders', basket)),
  );
  const { approvalId } = asks[0].body;
  t.ok(
    asks.every((ask) => ask.body.approvalId === approvalId),
    'racing asks share one approval',
  );
  await approve(approvalId);

  const replies = await Promise.all(
    Array.from({ length: 20 }, (_, n) => (n % 2 ? agent : elsewhere).post('/v1/orders', { ...basket, approvalId })),
  );
  t.strictSame(replies.map((reply) => reply.status).sort(), [...Array(19).fill(200), 201]);
  t.equal(new Set(replies.map((reply) => reply.body.id)).size, 1);
  t.match(await agent.order({ ...pens(20), approvalId }), { status: 409, code: 'approval_consumed' });
  t.equal(await balance(), 98_000);
});

t.test('a reference is the idempotency key, whatever has happened to prices', async (t) => {
  const { agent, addAgent, admin, balance } = await startWorld(t);
  const basket = pens(3);
  const placed = await agent.order(basket);
  await admin.put('/v1/catalog', { items: [{ sku: 'PEN-1', name: 'Renamed pen', unitPriceMinor: 150 }] });
  const again = await agent.order(basket);
  t.strictSame([again.status, again.body], [200, { ...placed.body, replayed: true }]);
  t.match(await agent.order({ ...basket, note: 'Changed' }), {
    code: 'reference_conflict',
    body: { fields: ['note'] },
  });
  t.match(await agent.order({ ...basket, approvalId: 'apr_other' }), {
    code: 'reference_conflict',
    body: { fields: ['approvalId'] },
  });
  t.equal(await balance(), 99_700);
  t.match(
    await (await addAgent()).order({ ...basket, expectedTotalMinor: 450 }),
    { status: 201 },
    "another agent's is its own",
  );
});

t.test('promise 7, approval is not funding: a short wallet leaves the approval usable', async (t) => {
  const { agent, admin, approve, balance } = await startWorld(t, { balanceMinor: 1500 });
  const basket = pens(20);
  const { approvalId } = (await agent.order(basket)).body;
  await approve(approvalId);
  t.match(await agent.order({ ...basket, approvalId }), {
    status: 402,
    code: 'insufficient_funds',
    body: { shortfallMinor: 500 },
  });
  t.match(await agent.get(`/v1/approvals/${approvalId}`), { body: { status: 'approved' } });
  await admin.post('/v1/wallet/credits', { amountMinor: 500, reference: 'top-up' });
  t.match(await agent.order({ ...basket, approvalId }), { status: 201 });
  t.equal(await balance(), 0);
});

t.test('promise 7, approval is not funding: racing orders never overdraw', async (t) => {
  const { agent, balance } = await startWorld(t, { balanceMinor: 750 });
  const replies = await Promise.all(Array.from({ length: 30 }, () => agent.order(pens(1))));
  t.strictSame(replies.map((reply) => reply.status).sort(), [...Array(7).fill(201), ...Array(23).fill(402)]);
  t.equal(await balance(), 50);
});

t.test('a price that falls goes through for less; one that rises asks again with both totals', async (t) => {
  const { agent, admin, approve } = await startWorld(t);
  const setPrice = (unitPriceMinor) =>
    admin.put('/v1/catalog', { items: [{ sku: 'PEN-1', name: 'Marker pen', unitPriceMinor }] });
  const basket = pens(20);
  const first = (await agent.order(basket)).body.approvalId;
  await approve(first);
  t.match(await agent.order(basket), { code: 'approval_required', body: { next: 'resume', approvalId: first } });

  await setPrice(110);
  t.match(await agent.order({ ...basket, approvalId: first }), {
    status: 409,
    code: 'price_changed',
    body: { next: 'escalate', totalMinor: 2200, expectedTotalMinor: 2000, items: [{ unitPriceMinor: 110 }] },
  });
  t.match(await agent.order({ ...basket, expectedTotalMinor: 2200, approvalId: first }), { code: 'approval_mismatch' });
  const { approvalId, approval } = (await agent.order({ ...basket, expectedTotalMinor: 2200 })).body;
  t.match(approval, { amountMinor: 2200, previousAmountMinor: 2000 });
  t.match((await agent.get(`/v1/approvals/${first}`)).body, {
    status: 'cancelled',
    decision: 'approved',
    replacedBy: approvalId,
  });

  await approve(approvalId);
  await setPrice(90);
  t.match(await agent.order({ ...basket, expectedTotalMinor: 2200, approvalId }), {
    code: 'price_changed',
    body: { next: 'fix_request' },
  });
  t.match(await agent.order({ ...basket, expectedTotalMinor: 1800, approvalId }), { status: 201 });
  t.match((await agent.get(`/v1/approvals/${approvalId}`)).body, {
    status: 'consumed',
    amountMinor: 2200,
    chargedMinor: 1800,
  });
});

t.test('a bad order is told what is wrong and where', async (t) => {
  const { agent, events } = await startWorld(t, { agent: { mandate: { statedPrices: true } } });
  const line = (fields) => pens(1, { items: [fields] });
  const cases = [
    [line({ sku: 'PEN-1', quantity: -1 }), 400, 'items[0].quantity'],
    [line({ sku: 'PEN-1', quantity: 1.5 }), 400, 'items[0].quantity'],
    [line({ sku: 'PEN-1', quantity: 1, unitPriceMinor: 1 }), 400, 'items[0]'],
    [line({ description: 'Ink', quantity: 1 }), 400, 'items[0]'],
    [line({ description: 'Ink', quantity: 1, unitPriceMinor: -1 }), 400, 'items[0].unitPriceMinor'],
    [line({ description: 'Ink', quantity: 1_000_000, unitPriceMinor: 2 ** 40 }), 400, 'items'],
    [line({ sku: 'pen-1', quantity: 1 }), 422, 'items[0].sku'],
    [pens(1, { items: Array(2001).fill({ sku: 'PEN-1', quantity: 1 }) }), 400, 'items'],
    [pens(1, { reference: 'r'.repeat(201) }), 400, 'reference'],
    [pens(1, { expectedTotalMinor: undefined }), 400, 'expectedTotalMinor'],
    [pens(1, { note: 'a\0b' }), 400, 'note'],
    [pens(1, { metadata: { a: '\ud800' } }), 400, 'metadata.a'],
    [pens(10, { quoteExpiresAt: '2001-01-01T00:00:00Z' }), 400, 'quoteExpiresAt'],
  ];
  for (const [order, status, path] of cases) {
    const { body } = await agent.order(order);
    t.strictSame([body.status, body.next, body.errors[0].path], [status, 'fix_request', path], body.detail);
  }
  t.equal(
    (await events()).filter((event) => event.type === 'order.refused').length,
    cases.length,
    'each refusal is an event',
  );
});

t.test('stated lines, tax, shipping, free lines and repeated SKUs add up', async (t) => {
  const { agent } = await startWorld(t, { agent: { mandate: { statedPrices: true } } });
  const items = [
    { sku: 'PEN-1', quantity: 1 },
    { sku: 'PEN-1', quantity: 2 },
    { description: 'Sample', unitPriceMinor: 0, quantity: 5 },
    { description: 'Ink', unitPriceMinor: 255, quantity: 2 },
  ];
  const basket = pens(1, { items, taxMinor: 81, shippingMinor: 100, expectedTotalMinor: 991 });
  t.match(await agent.order(basket), { status: 201, body: { totalMinor: 991 } });
  t.match(await agent.order(basket), { status: 200 });
  const free = Array(2000).fill({ description: 'Sample', unitPriceMinor: 0, quantity: 1 });
  t.match(await agent.order(pens(0, { items: free })), {
    status: 201,
    body: { totalMinor: 0, items: { length: 2000 } },
  });
});

t.test('a quote says what the order would get, and stores nothing', async (t) => {
  const { agent, events, balance } = await startWorld(t, { agent: { mandate: { perOrderLimitMinor: 5000 } } });
  const before = await events();
  const quote = async (order) => (await agent.post('/v1/quotes', order)).body;
  t.match(await quote(pens(3, { expectedTotalMinor: undefined })), {
    totalMinor: 300,
    currency: 'USD',
    outcome: 'allowed',
  });
  t.match(await quote(pens(10)), { totalMinor: 1000, outcome: 'approval_required', items: [{ name: 'Marker pen' }] });
  t.match(await quote(pens(51)), { totalMinor: 5100, outcome: 'limit_exceeded' });
  t.match(await quote(pens(3, { expectedTotalMinor: 1 })), { totalMinor: 300, outcome: 'price_changed' });
  t.match(await quote(pens(1, { items: [{ sku: 'NONE', quantity: 1 }] })), {
    totalMinor: null,
    outcome: 'unknown_item',
  });
  t.strictSame([await events(), await balance(), (await agent.get('/v1/approvals')).body.data], [before, 100_000, []]);
});
