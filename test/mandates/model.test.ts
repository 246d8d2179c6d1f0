import assert from 'node:assert/strict';
import fc from 'fast-check';
import t from 'tap';
import { ok } from '../support/api.ts';
import { manualClock, startServer } from '../support/server.ts';
import { addAccount, catalog } from '../support/world.ts';
import { NaiveModel } from './naive-model.ts';

const index = fc.nat(1000);
const limit = (...amounts) => fc.constantFrom(null, null, ...amounts);
const sku = fc.constantFrom('PEN-1', 'PEN-1', 'KIT-1');
const step = (weight, kind, fields) => ({ weight, arbitrary: fc.record({ kind: fc.constant(kind), ...fields }) });
const steps = fc.array(
  fc.oneof(
    step(10, 'order', { agent: index, sku, quantity: fc.integer({ min: 1, max: 14 }), reuse: fc.nat(3), pick: index }),
    step(8, 'resume', {
      pick: index,
      twist: fc.constantFrom('none', 'none', 'none', 'quantity', 'reference', 'agent', 'no id', 'old total'),
    }),
    step(6, 'decide', { pick: index, decision: fc.constantFrom('approved', 'approved', 'approved', 'rejected') }),
    step(1, 'cancel', { pick: index }),
    step(1, 'refund', { pick: index, amount: fc.integer({ min: 1, max: 900 }) }),
    step(1, 'credit', { amount: fc.integer({ min: 1, max: 4000 }) }),
    step(1, 'reprice', { sku, price: fc.constantFrom(90, 100, 110, 809) }),
    step(2, 'wait', { seconds: fc.constantFrom(0.001, 1800, 3600, 7200, 43_200, 86_399.999, 86_400) }),
    step(2, 'amend', {
      agent: index,
      suspended: fc.constantFrom(false, false, false, false, false, true),
      approvalThresholdMinor: limit(300, 2000),
      mandate: fc.record({
        perOrderLimitMinor: limit(1200, 5000),
        dailyLimitMinor: limit(1500, 4000),
        rollingLimit: limit({ amountMinor: 3000, days: 1 }, { amountMinor: 6000, days: 3 }),
        unattendedLimitMinor: limit('default', 1200),
        maxPendingApprovals: limit(2, 20),
        maxApprovalsPerHour: limit(3, 100),
      }),
    }),
  ),
  { minLength: 150, maxLength: 150 },
);

const recent = (list, pick) => list.at(-1 - (pick % Math.min(list.length, 4)));

async function play(server, script, outcomes) {
  const { clock } = server;
  const world = await addAccount(server, { balanceMinor: 5000, account: { timeZone: 'America/New_York' } });
  const model = Object.assign(new NaiveModel(Date.parse(clock.now()), 1000), {
    balance: 5000,
    timeZone: 'America/New_York',
  });
  model.prices = Object.fromEntries(catalog.map((item) => [item.sku, item.unitPriceMinor]));
  const mandate = {
    perOrderLimitMinor: null,
    dailyLimitMinor: null,
    rollingLimit: null,
    unattendedLimitMinor: 'default',
    maxPendingApprovals: 20,
    maxApprovalsPerHour: 100,
  };
  for (const test of [false, false, true]) model.agents.push({ api: await world.addAgent({ test }), test, mandate });
  const agentAt = (pick) => model.agents[pick % 3];
  const sent = [];

  async function order(agent, request) {
    const { reference, sku, quantity, expected, approval } = request;
    const { status, body } = await agent.api.order({
      reference,
      currency: 'USD',
      expectedTotalMinor: expected,
      items: [{ sku, quantity }],
      approvalId: approval?.id,
    });
    const { order, opened, ...facts } = model.order(agent, request);
    outcomes.add(facts.code ?? facts.status);
    for (const [name, value] of Object.entries(facts))
      assert.equal({ ...body, status }[name], value, `${name} of ${JSON.stringify(body)}`);
    if (order) order.id = body.id;
    if (!opened) return;
    Object.assign(opened, { id: opened.id ?? body.approvalId, request });
    assert.deepEqual([body.approvalId, body.approval.triggers], [opened.id, opened.triggers]);
  }

  const moves = {
    order({ agent, sku, quantity, reuse, pick }) {
      const fresh = {
        agent: agentAt(agent),
        reference: `r${sent.length}`,
        sku,
        quantity,
        expected: model.prices[sku] * quantity,
      };
      const old = sent.length > 0 && reuse === 0 ? recent(sent, pick) : undefined;
      sent.push(old && pick % 2 ? old : { ...fresh, ...(old && { agent: old.agent, reference: old.reference }) });
      return order(sent.at(-1).agent, sent.at(-1));
    },
    resume({ pick, twist }, approval = recent(model.approvals, pick)) {
      if (!approval) return;
      const request = { ...approval.request, approval: twist === 'no id' ? undefined : approval };
      if (twist === 'quantity') request.quantity++;
      if (twist === 'reference') request.reference += 'b';
      if (twist !== 'old total') request.expected = model.prices[request.sku] * request.quantity;
      return order(twist === 'agent' ? agentAt(pick) : approval.agent, request);
    },
    async decide({ pick, decision }, approval = recent(model.approvals, pick)) {
      if (approval)
        assert.equal(
          (await (decision === 'approved' ? world.approve : world.reject)(approval.id)).code,
          model.decide(approval, decision),
        );
    },
    async cancel({ pick }, approval = recent(model.approvals, pick)) {
      if (approval)
        assert.equal((await approval.agent.api.delete(`/v1/approvals/${approval.id}`)).code, model.cancel(approval));
    },
    async refund({ pick, amount, reference }, placed = recent(model.orders, pick)) {
      if (!placed) return;
      const reply = await world.admin.post(`/v1/orders/${placed.id}/refunds`, { amountMinor: amount, reference });
      assert.equal(reply.code, model.refund(placed, amount));
    },
    async credit({ amount, reference }) {
      ok(await world.admin.post('/v1/wallet/credits', { amountMinor: amount, reference }));
      model.balance += amount;
    },
    async reprice({ sku, price }) {
      ok(
        await world.admin.put('/v1/catalog', {
          items: [{ ...catalog.find((item) => item.sku === sku), unitPriceMinor: price }],
        }),
      );
      model.prices[sku] = price;
    },
    wait({ seconds }) {
      clock.advance(seconds);
      model.now = Date.parse(clock.now());
    },
    async amend({ agent, suspended, approvalThresholdMinor, mandate }) {
      const changes = { suspended, approvalThresholdMinor, mandate };
      ok(await world.admin.patch(`/v1/agents/${agentAt(agent).api.id}`, changes));
      Object.assign(agentAt(agent), changes);
    },
  };

  for (const [position, move] of script.entries()) {
    await moves[move.kind]({ ...move, reference: `step-${position}` });
    assert.equal(await world.balance(), model.balance);
  }
}

t.test('the gate agrees with a naive model on every reply and balance', async (t) => {
  // The first run crosses the start of summer time.
  const server = await startServer(t, { clock: manualClock('2030-03-08T12:00:00.000Z') });
  const outcomes = new Set();
  const settings = { seed: Number(process.env.SEED ?? 1), numRuns: Number(process.env.RUNS ?? 8), endOnFailure: true };
  await fc.assert(
    fc.asyncProperty(steps, (script) => play(server, script, outcomes)),
    settings,
  );
  t.strictSame(
    [...outcomes].sort(),
    [
      200,
      201,
      'agent_suspended',
      'approval_consumed',
      'approval_expired',
      'approval_invalid',
      'approval_mismatch',
      'approval_rejected',
      'approval_required',
      'insufficient_funds',
      'limit_exceeded',
      'price_changed',
      'reference_conflict',
      'too_many_approvals',
    ],
    'the runs reached every outcome',
  );
});
