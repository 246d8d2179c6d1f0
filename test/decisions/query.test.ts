import assert from 'node:assert/strict';
import fc from 'fast-check';
import t from 'tap';
import { migrations } from '../../migrations/index.ts';
import { listDecisions } from '../../src/decisions/list-decisions.ts';
import { ok } from '../support/api.ts';
import { call, startWithTools } from '../support/chat.ts';
import { askFor } from '../support/history.ts';
import { manualClock, startServer } from '../support/server.ts';
import { addAccount, startWorld } from '../support/world.ts';

const roomy = {
  mandate: { maxPendingApprovals: null, maxApprovalsPerHour: null },
  scopes: ['orders', 'actions', 'write:confirm'],
};

async function idsOf(api, query: Record<string, unknown>, betweenPages = async () => {}) {
  const ids = [];
  for (let cursor = {}; cursor; await betweenPages()) {
    const page = ok(await api.get(`/v1/decisions?${new URLSearchParams({ ...query, ...cursor })}`));
    ids.push(...page.data.map(({ approvalId }) => approvalId));
    cursor = page.nextCursor && { cursor: page.nextCursor };
  }
  return ids;
}

/** 160 decisions of every sort over a day and a half, of which the older open ones are overdue and not yet swept. */
async function startWithHistory(t) {
  const world = await startWithTools(t, { agent: roomy, balanceMinor: 10_000_000 });
  ok(await world.admin.patch('/v1/account', { actionApprovalTtlSeconds: 86_400 }));
  const deputy = ok(
    await world.admin.post('/v1/people', { email: 'deputy@example.com', name: 'Deputy', roles: ['approver'] }),
  );
  const rare = await world.addAgent({ ...roomy, principalIds: [world.ownerId, deputy.id] });
  const neighbour = await addAccount(world, { account: { email: 'other@example.com' } });
  await askFor(neighbour.agent);
  const fates = ['open', 'approved', 'rejected', 'cancelled', 'consumed', 'consumed', 'consumed'];
  const story = fc.record({
    agent: fc.constantFrom(world.agent, world.agent, world.agent, rare),
    tool: fc.constantFrom(null, null, null, 'ticket', 'launch'),
    quantity: fc.integer({ min: 1, max: 60 }),
    fate: fc.constantFrom(...fates),
  });
  for (const [round, stories] of fc
    .sample(fc.array(story, { minLength: 10, maxLength: 10 }), { seed: 4, numRuns: 16, unbiased: true })
    .entries()) {
    await Promise.all(
      stories.map(async ({ agent, tool, quantity, fate }) => {
        const request = tool && call(tool, { budget: { minor: quantity * 100 } });
        const asked = tool ? (await agent.act(request)).body : await askFor(agent, quantity);
        const { approvalId } = asked;
        const personId = agent === rare && quantity % 2 ? deputy.id : world.ownerId;
        if (fate === 'rejected') await world.reject(approvalId, { personId });
        if (fate === 'cancelled') ok(await agent.delete(`/v1/approvals/${approvalId}`));
        if (fate === 'approved' || fate === 'consumed') await world.approve(approvalId, { personId });
        if (fate === 'consumed') ok(await (tool ? agent.act({ ...request, approvalId }) : asked.resume()));
      }),
    );
    world.clock.advance(2.5 * 3600);
    if (round === 11) await world.app.workers.find(({ name }) => name === 'expiry').runOnce();
  }
  return { ...world, neighbour };
}

t.test('any mix of filters gives what a naive filter gives, in either order and at any page size', async (t) => {
  const world = await startWithHistory(t);
  const all = ok(await world.admin.get('/v1/approvals?limit=1000')).data;
  t.equal(all.length, 160);
  t.equal(new Set(all.map(({ status }) => status)).size, 6, 'every status is there');

  const sometimes = (field: string, oneIn: number, ...others) => {
    const values = fc.constantFrom(
      ...new Set(all.map((record) => record[field]).filter((value) => value !== null)),
      ...others,
    );
    return fc.oneof({ arbitrary: fc.constant(undefined), weight: oneIn - 1 }, values);
  };
  const queries = fc.record({
    agentId: sometimes('agentId', 3, world.neighbour.agent.id),
    approver: sometimes('approver', 4),
    decision: sometimes('decision', 5),
    status: sometimes('status', 2),
    kind: sometimes('kind', 3),
    reference: sometimes('reference', 20),
    correlationId: sometimes('correlationId', 20),
    minAmountMinor: sometimes('amountMinor', 3, 0),
    maxAmountMinor: sometimes('amountMinor', 3, 0),
    from: sometimes('createdAt', 4),
    to: sometimes('createdAt', 4),
    order: fc.constantFrom('asc', 'desc'),
    // Small pages take the indexes' way, and large ones the plain scan.
    limit: fc.constantFrom(1, 1, 2, 3, 100),
  });
  let found = 0;
  const property = fc.asyncProperty(queries, async (query) => {
    const { minAmountMinor: min, maxAmountMinor: max, from, to, order, limit: _, ...exact } = query;
    const expected = all
      .filter((record) => Object.entries(exact).every(([name, value]) => value === undefined || record[name] === value))
      .filter(
        ({ amountMinor }) =>
          (min ?? max) === undefined ||
          (amountMinor !== null && amountMinor >= (min ?? 0) && amountMinor <= (max ?? Infinity)),
      )
      .filter(({ createdAt }) => createdAt >= (from ?? '') && createdAt < (to ?? '9'))
      .map(({ approvalId }) => approvalId);
    const ids = [];
    for (let cursor; cursor !== null && ids.length < 12; ) {
      const page = await listDecisions(world.services, world.accountId, { ...query, cursor });
      ids.push(...page.data.map(({ id }) => id));
      cursor = page.nextCursor;
    }
    found += ids.length;
    assert.deepEqual(ids, (order === 'asc' ? expected.reverse() : expected).slice(0, Math.max(12, ids.length)));
  });
  await t.resolves(fc.assert(property, { seed: 8, numRuns: 200, unbiased: true }));
  t.ok(found > 500, 'and the filters did find records');
});

t.test('records stored before the indexes left out open ones are all found after the upgrade', async (t) => {
  const name = '011-settled-categories';
  const upgrade = migrations[name];
  migrations[name] = async () => {};
  const before = await startWithHistory(t).finally(() => Object.assign(migrations, { [name]: upgrade }));
  const records = ok(await before.admin.get('/v1/decisions?limit=1000')).data;
  await before.services.db.engine.writers('knex_migrations').where({ name }).delete();
  await before.stop();

  const { deployment, clock, url } = before;
  const after = await startServer(t, { deployment, clock, env: { COUNTERSIGN_PUBLIC_URL: url } });
  const admin = after.api(before.admin.key);
  t.ok(await after.services.db.sql('knex_migrations').where({ name }).first());
  t.strictSame(ok(await admin.get('/v1/decisions?limit=1000')).data, records);
  for (const status of new Set(records.map((record) => record.status))) {
    const expected = records.filter((record) => record.status === status).map(({ approvalId }) => approvalId);
    t.strictSame(await idsOf(admin, { status, limit: 1 }), expected, status);
  }
});

t.test('paging while others are asked and decided gives every record once', async (t) => {
  const world = await startWorld(t, { agent: roomy });
  const asked = [];
  const askAnother = async () => asked.push((await askFor(world.agent)).approvalId);
  for (let count = 0; count < 9; count++) await askAnother();
  async function write() {
    await world.approve(asked[asked.length - 9]);
    await askAnother();
  }
  const before = asked.toReversed();
  t.strictSame(await idsOf(world.admin, { limit: 2 }, write), before);
  t.strictSame(await idsOf(world.admin, { limit: 3, order: 'asc' }, write), asked.slice(0, -1));
});

t.test(
  "dates are whole days in the account's zone, also one of 23 hours, and an instant's end is exclusive",
  async (t) => {
    const clock = manualClock('2027-03-14T04:00:00.000Z');
    const world = await startWorld(t, { clock, account: { timeZone: 'America/New_York' } });
    const ids = [];
    for (const at of ['14T04:59:59.999', '14T05:00:00.000', '15T03:59:59.999', '15T04:00:00.000']) {
      clock.set(`2027-03-${at}Z`);
      ids.push((await askFor(world.agent)).approvalId);
    }
    const between = (dates) => idsOf(world.admin, { ...dates, order: 'asc' });
    t.strictSame(await between({ from: '2027-03-14', to: '2027-03-14' }), ids.slice(1, 3));
    t.strictSame(await between({ to: '2027-03-13' }), ids.slice(0, 1));
    t.strictSame(await between({ from: '2027-03-14T00:00:00-05:00', to: '2027-03-15T03:59:59.999Z' }), ids.slice(1, 2));
    t.strictSame(await between({ from: '2027-03-16' }), []);
    t.strictSame(await between({ from: '0000-01-01', to: '9999-12-31' }), ids, 'the ends of time are no special case');

    for (const query of [
      'from=2027-02-30',
      'to=yesterday',
      'minAmountMinor=',
      'maxAmountMinor=1.5',
      'status=done',
      'agent=x',
      'cursor=x',
    ]) {
      const reply = await world.admin.get(`/v1/decisions?${query}`);
      t.match(reply, { status: 400, body: { errors: [{ path: query.split('=')[0] }] } }, query);
    }
  },
);

t.test('a record keeps the names that its agent and approver had', async (t) => {
  const world = await startWorld(t);
  await world.approve((await askFor(world.agent)).approvalId);
  ok(await world.admin.patch(`/v1/agents/${world.agent.id}`, { name: 'Renamed' }));
  t.match(ok(await world.admin.get('/v1/decisions')).data, [{ agentName: 'Buyer', approverName: 'owner' }]);
});
