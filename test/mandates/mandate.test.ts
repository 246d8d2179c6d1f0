import t from 'tap';
import { manualClock } from '../support/server.ts';
import { pens, startWorld } from '../support/world.ts';

const stated = (description, fields = {}) =>
  pens(1, { items: [{ description, unitPriceMinor: 100, quantity: 1 }], ...fields });

t.test('promise 7, limits hold under a race: 50 orders of 100 against 1,000 place exactly 10', async (t) => {
  const { addAgent } = await startWorld(t);
  for (const mandate of [{ dailyLimitMinor: 1000 }, { rollingLimit: { amountMinor: 1000, days: 7 } }]) {
    const agent = await addAgent({ mandate });
    const replies = await Promise.all(Array.from({ length: 50 }, () => agent.order(pens(1))));
    t.strictSame(replies.map((reply) => reply.code ?? 'placed').sort(), [
      ...Array(40).fill('limit_exceeded'),
      ...Array(10).fill('placed'),
    ]);
  }
});

t.test('promise 7, an approval overrides no limit, and nobody is asked about an order past one', async (t) => {
  const { agent, approve } = await startWorld(t, {
    agent: { mandate: { perOrderLimitMinor: 2000, dailyLimitMinor: 2500 } },
  });
  t.match(await agent.order(pens(21)), { status: 403, body: { limit: 'per_order', remainingMinor: 2000 } });
  t.strictSame((await agent.get('/v1/approvals')).body.data, []);
  const basket = pens(20);
  const { approvalId } = (await agent.order(basket)).body;
  await approve(approvalId);
  await agent.order(pens(6));
  t.match(await agent.order({ ...basket, approvalId }), {
    code: 'limit_exceeded',
    body: { limit: 'daily', remainingMinor: 1900 },
  });
  t.match((await agent.get('/v1/me')).body.limits, {
    daily: { limitMinor: 2500, spentMinor: 600, remainingMinor: 1900 },
    rolling: null,
    unattended: { limitMinor: 10_000, remainingMinor: 9400 },
  });
});

t.test("days follow the account's zone through 23 and 25 hours", async (t) => {
  const clock = manualClock('2030-01-01T00:00:00.000Z');
  const { agent } = await startWorld(t, {
    clock,
    account: { timeZone: 'America/New_York' },
    agent: { mandate: { dailyLimitMinor: 500 } },
  });
  for (const [midnight, hours] of [
    ['2030-03-10T05:00:00.000Z', 23],
    ['2030-11-03T04:00:00.000Z', 25],
  ]) {
    clock.set(midnight);
    t.match(await agent.order(pens(5)), { status: 201 });
    clock.advance(hours * 3600 - 0.001);
    t.match(await agent.order(pens(1)), { code: 'limit_exceeded' }, `the last instant of ${hours} hours`);
    clock.advance(0.001);
    t.match(await agent.order(pens(5)), { status: 201 });
  }
});

t.test('changing the zone grants no second allowance', async (t) => {
  const clock = manualClock('2030-06-01T09:00:00.000Z');
  const { agent, admin } = await startWorld(t, { clock, agent: { mandate: { dailyLimitMinor: 500 } } });
  await agent.order(pens(5));
  // It is past midnight in the first zone, and a minute before it in the second.
  clock.set('2030-06-01T11:59:00.000Z');
  for (const timeZone of ['Pacific/Kiritimati', 'Pacific/Auckland']) {
    await admin.patch('/v1/account', { timeZone });
    t.match(await agent.order(pens(1)), { code: 'limit_exceeded' }, timeZone);
  }
  clock.set('2030-06-01T23:59:59.999Z');
  t.match(await agent.order(pens(1)), { code: 'limit_exceeded' }, "past the new zone's midnight, within the old day");
  clock.set('2030-06-02T12:00:00.000Z');
  t.match(await agent.order(pens(5)), { status: 201 });
});

t.test('a split order reaches a person by default', async (t) => {
  const { agent, approve, clock } = await startWorld(t);
  for (let n = 0; n < 11; n++) await agent.order(pens(9));
  const basket = pens(1);
  const { approvalId, approval } = (await agent.order(basket)).body;
  t.strictSame(approval.triggers, ['unattended_limit']);
  await approve(approvalId);
  await agent.order({ ...basket, approvalId });
  t.match((await agent.get('/v1/me')).body.limits.unattended, { spentMinor: 9900 }, 'approved spend does not count');
  clock.advance(86_400);
  t.match(await agent.order(pens(9)), { status: 201 });
});

t.test(
  'a rejected item cannot be bought in pieces, under a new reference or as a stated line, for a day',
  async (t) => {
    const { agent, addAgent, reject, clock } = await startWorld(t, { agent: { mandate: { statedPrices: true } } });
    await reject((await agent.order(pens(50))).body.approvalId);
    await reject(
      (await agent.order(stated('Gift card', { merchant: 'Card Shop', taxMinor: 900, expectedTotalMinor: 1000 }))).body
        .approvalId,
    );
    for (const order of [
      pens(1),
      stated('marker  PEN'),
      stated(' GIFT card'),
      stated('Gift\u200b card'),
      stated('Voucher', { merchant: 'card shop' }),
    ]) {
      t.strictSame((await agent.order(order)).body.approval?.triggers, ['recently_rejected']);
    }
    t.match(await agent.order(stated('Paper', { merchant: 'Stationers' })), { status: 201 });
    t.match(await (await addAgent()).order(pens(1)), { status: 201 });
    clock.advance(86_400);
    t.match(await agent.order(pens(1)), { status: 201 });
  },
);

t.test('the lower threshold applies, zero means zero, and write:confirm asks for everything', async (t) => {
  const { addAgent } = await startWorld(t);
  const triggersOf = async (settings, quantity) =>
    (await (await addAgent(settings)).order(pens(quantity))).body.approval?.triggers;
  t.strictSame(await triggersOf({ approvalThresholdMinor: 500 }, 5), ['threshold']);
  t.strictSame(await triggersOf({ approvalThresholdMinor: 5000 }, 10), ['threshold']);
  t.strictSame(await triggersOf({ mandate: { unattendedLimitMinor: 0 } }, 1), ['unattended_limit']);
  t.strictSame(await triggersOf({ scopes: ['orders', 'write:confirm'] }, 1), ['write_confirm']);
  t.match(await (await addAgent({ mandate: { dailyLimitMinor: 0 } })).order(pens(1)), { code: 'limit_exceeded' });
  t.match(await (await addAgent({ scopes: ['actions'] })).order(pens(1)), { status: 403, code: 'forbidden' });
});

t.test('allow-lists refuse what is not on them, and what is left out', async (t) => {
  const { agent } = await startWorld(t, {
    agent: { mandate: { merchants: ['Stationers'], recipients: ['Front desk'] } },
  });
  const allowed = { merchant: 'stationers', recipient: 'Front desk' };
  t.match(await agent.order(pens(1, allowed)), { status: 201 });
  for (const [field, value] of [
    ['merchant', undefined],
    ['merchant', 'Stationers Ltd'],
    ['recipient', 'Me'],
    ['taxMinor', 1],
    ['currency', 'EUR'],
  ]) {
    t.match(await agent.order(pens(1, { ...allowed, [field]: value })), { code: 'outside_mandate', body: { field } });
  }
  t.match(await agent.order(stated('Ink', allowed)), { code: 'outside_mandate', body: { field: 'items' } });
});

t.test('a forwarded address is believed only from a trusted proxy, and only its last hop', async (t) => {
  const agent = { mandate: { allowedIps: ['192.0.2.0/24', '2001:db8::/32'] } };
  const from = async (world, forwarded) =>
    (await world.agent.post('/v1/orders', pens(1), { 'x-forwarded-for': forwarded })).code ?? 'placed';
  const direct = await startWorld(t, { agent });
  t.equal(await from(direct, '192.0.2.7'), 'ip_blocked');
  t.match(await direct.agent.order({ malformed: true }), { code: 'ip_blocked' }, 'the address comes before the shape');
  t.match(await direct.agent.get('/v1/me'), { code: 'ip_blocked' }, 'reading too');

  const proxied = await startWorld(t, { agent, env: { COUNTERSIGN_TRUSTED_PROXIES: '127.0.0.0/8' } });
  for (const forwarded of [
    '192.0.2.7',
    '::ffff:192.0.2.7',
    '192.0.2.7:4711',
    '[2001:db8::1]:4711',
    '203.0.113.9, 2001:db8::1, 127.0.0.2',
  ]) {
    t.equal(await from(proxied, forwarded), 'placed', forwarded);
  }
  for (const forwarded of ['192.0.3.7', '192.0.2.7, 203.0.113.9', '2001:db9::1', '192.0.2.7, unknown', '']) {
    t.equal(await from(proxied, forwarded), 'ip_blocked', forwarded);
  }
});

t.test('an agent cannot flood its principal', async (t) => {
  const { agent, clock } = await startWorld(t, {
    agent: { mandate: { maxPendingApprovals: 2, maxApprovalsPerHour: 4 } },
  });
  const baskets = Array.from({ length: 6 }, () => pens(10));
  const replies = await Promise.all(baskets.map((basket) => agent.order(basket)));
  const asked = baskets.filter((_, n) => replies[n].code === 'approval_required');
  t.equal(asked.length, 2);
  t.match(await agent.order(pens(10)), { code: 'too_many_approvals', body: { cap: 'maxPendingApprovals' } });
  t.match(await agent.order(asked[0]), { code: 'approval_required' }, 'the same request is not a new ask');

  await agent.order({ ...asked[0], note: 'third' });
  const { approvalId } = (await agent.order({ ...asked[0], note: 'fourth' })).body;
  t.match(await agent.order({ ...asked[0], note: 'fifth' }), {
    code: 'too_many_approvals',
    body: { cap: 'maxApprovalsPerHour' },
  });
  t.match(
    await agent.get(`/v1/approvals/${approvalId}`),
    { body: { status: 'pending' } },
    'a refused ask cancels nothing',
  );
  clock.advance(3600);
  t.match(await agent.order({ ...asked[0], note: 'fifth' }), { code: 'approval_required' });
});
