import t from 'tap';
import { ok } from '../support/api.ts';
import { signInToConsole } from '../support/console.ts';
import { manualClock } from '../support/server.ts';
import { addAccount, pens, startWorld } from '../support/world.ts';

const world = await startWorld(t);
const { admin } = world;
const owner = await signInToConsole(world, 'owner@example.com');
const keyOn = (page) => /cs_agent_\w+/.exec(page.text)?.[0];

t.test('an owner writes a mandate in major units, reads it in words, and is shown the key once', async (t) => {
  const form = await owner.open('/console/agents/new');
  const typed = {
    name: 'Stock buyer',
    approvalThresholdMinor: '7,50',
    'mandate.dailyLimitMinor': '$1,200.00',
    'mandate.perOrderLimitMinor': '0',
    'mandate.rollingLimit.amountMinor': '5000',
    'mandate.merchants': 'North Shop\r\n\r\n South Shop ',
  };
  const created = await form.submit('create', typed);
  const me = ok(await world.api(keyOn(created)).get('/v1/me'));
  t.has(me, { name: 'Stock buyer', thresholdMinor: 750, principalIds: [world.ownerId], test: false });
  t.has(me.mandate, {
    dailyLimitMinor: 120_000,
    perOrderLimitMinor: 0,
    rollingLimit: { amountMinor: 500_000, days: 30 },
    unattendedLimitMinor: 7500,
    merchants: ['North Shop', 'South Shop'],
    recipients: null,
  });

  const again = await form.submit('create', typed);
  t.match(again, { status: 400, text: /An agent already has this name/ });
  const page = await owner.open(`/console/agents/${me.id}`);
  t.match(page.text, /It pays only North Shop or South Shop\..*Before spending \$7\.50 or more/);
  t.match(page.text, /\$0\.00 in one order\. \$1,200\.00 in a day\. \$5,000\.00 in any 30 days/);
  for (const later of [again, page, await owner.open('/console/keys')]) t.equal(keyOn(later), undefined);
});

t.test('a refused mandate names every fault, keeps what was typed and changes nothing', async (t) => {
  const before = (await world.events()).length;
  const typed = {
    'mandate.dailyLimitMinor': '1,250',
    'mandate.maxPendingApprovals': 'many',
    'mandate.allowedIps': '192.0.2.0/24\nthe office',
    'mandate.unattendedLimitMinor': '5',
    uncapped: 'on',
    scopes: 'orders',
  };
  const form = await owner.open(`/console/agents/${world.agent.id}/edit`);
  const refused = await form.submit('save', { ...typed, principalIds: undefined });
  t.match(refused, { status: 400, text: /at least one person.*Clear this amount.*ambiguous.*whole number.*Entry 2/ });
  t.has(refused.valuesOf('save'), typed);
  t.equal(refused.valuesOf('save').principalIds, undefined);
  t.equal((await world.events()).length, before);
});

t.test('saving an untouched form changes nothing, in any currency, and an edit logs only what changed', async (t) => {
  const mandate = {
    purpose: '\n Two\r\nlines ',
    dailyLimitMinor: 1250,
    perOrderLimitMinor: Number.MAX_SAFE_INTEGER,
    unattendedLimitMinor: null,
    merchants: [],
    recipients: ['Depot\nGate 2', ' Spaced '],
    maxApprovalsPerHour: null,
    maxPendingApprovals: 0,
  };
  for (const currency of ['USD', 'JPY', 'KWD', 'CLF']) {
    const email = `${currency}@example.com`;
    const agent = { mandate, scopes: ['write:confirm', 'orders'], approvalThresholdMinor: 0 };
    const other = await addAccount(world, { account: { currency, email }, agent });
    const person = await signInToConsole(world, email);
    const before = (await other.events()).length;
    const form = await person.open(`/console/agents/${other.agent.id}/edit`);
    t.match((await form.submit('save')).text, /Your changes are saved/, currency);
    t.match((await (await person.open('/console/settings')).submit('save')).text, /Your changes are saved/);
    await form.submit('save', { 'mandate.dailyLimitMinor': '', 'none.merchants': undefined });
    t.strictSame(
      (await other.events()).slice(before).map(({ data }) => data.changes),
      [{ mandate: { dailyLimitMinor: null, merchants: null } }],
    );
  }
});

t.test('a form from before someone else tightened a limit does not silently undo that', async (t) => {
  const agent = await world.addAgent({ name: 'Shared' });
  const old = await owner.open(`/console/agents/${agent.id}/edit`);
  ok(await admin.patch(`/v1/agents/${agent.id}`, { mandate: { dailyLimitMinor: 500 } }));
  const refused = await old.submit('save', { name: 'Renamed' });
  t.match(refused, { status: 409, text: /changed this while you were editing/ });
  t.has(ok(await agent.get('/v1/me')), { name: 'Shared', mandate: { dailyLimitMinor: 500 } });
  await refused.submit('save', { 'mandate.dailyLimitMinor': '5' });
  t.has(ok(await agent.get('/v1/me')), { name: 'Renamed', mandate: { dailyLimitMinor: 500 } });
});

t.test('pausing stops an agent, and reloading a replaced key does not replace it again', async (t) => {
  const agent = await world.addAgent({ name: 'Pausable' });
  const paused = await (await owner.open(`/console/agents/${agent.id}`)).submit('pause');
  t.equal((await agent.order(pens(1))).code, 'agent_suspended');
  const page = await paused.submit('resume');
  t.equal((await agent.order(pens(1))).status, 201);

  const key = keyOn(await page.submit('rotate-key'));
  t.match(await page.submit('rotate-key'), { status: 409, text: /already been replaced/ });
  t.equal((await agent.order(pens(1))).code, 'unauthorized');
  t.equal((await world.api(key).post('/v1/orders', pens(1))).status, 201);
});

t.test('the chart splits approved from unattended spend by local day, across a clock change', async (t) => {
  const clock = manualClock('2027-02-01T12:00:00.000Z');
  const mandate = { dailyLimitMinor: 5000 };
  const city = await startWorld(t, { clock, account: { timeZone: 'America/New_York' }, agent: { mandate } });
  async function spend(at: string, dollars: number) {
    clock.set(at);
    const basket = pens(dollars);
    const { approvalId } = (await city.agent.order(basket)).body;
    if (!approvalId) return;
    await city.approve(approvalId);
    ok(await city.agent.order({ ...basket, approvalId }));
  }
  await spend('2027-02-14T04:59:59.999Z', 9);
  await spend('2027-02-14T05:00:00.000Z', 1);
  await spend('2027-03-14T04:59:59.999Z', 2);
  await spend('2027-03-14T05:00:00.000Z', 3);
  await spend('2027-03-15T03:59:59.999Z', 20);
  await spend('2027-03-15T04:00:00.000Z', 4);

  const page = await (await signInToConsole(city, 'owner@example.com')).open(`/console/agents/${city.agent.id}`);
  t.match(page.text, 'Approved by a person $20.00 Unattended $10.00');
  const rows = ['Mar 15 $0.00 $4.00 $4.00', 'Mar 14 $20.00 $3.00 $23.00', 'Mar 13 $0.00 $2.00 $2.00'];
  t.match(page.text, `Total ${rows.join(' ')} Feb 14 $0.00 $1.00 $1.00 Mandate`);
  t.match(page.text, 'Today $4.00 of $50.00 Unattended, last 24 hours $9.00 of $100.00');
  t.equal(page.html.match(/<rect class="(approved|unattended)"/g).length, 5);
});
