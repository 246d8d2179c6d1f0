import t from 'tap';
import { addAccount, pens, startWorld } from '../support/world.ts';

async function scrape(api) {
  const lines = (await api.get('/metrics')).text.split('\n').filter((line) => /^\w/.test(line));
  return Object.fromEntries(lines.map((line) => line.replace('countersign_', '').split(/ (?=\S+$)/)));
}

const allowed = 'gate_outcomes_total{gate="order",outcome="allowed"}';

t.test('metrics tell what happened', async (t) => {
  const { agent, admin, approve, clock, smtp, work } = await startWorld(t);
  const small = pens(1);
  for (const order of [small, small, pens(11)]) await agent.order(order);
  const { approvalId } = (await agent.order(pens(10))).body;
  smtp.refuse = true;
  await work();
  clock.advance(90);
  await approve(approvalId);

  const figures = await scrape(admin);
  t.has(figures, {
    'requests_total{method="POST",route="/v1/orders",status="403"}': '2',
    [allowed]: '1',
    'gate_outcomes_total{gate="order",outcome="replayed"}': '1',
    'gate_outcomes_total{gate="order",outcome="approval_required"}': '2',
    gate_duration_seconds_count: '4',
    approvals_pending: '1',
    'time_to_decision_seconds{quantile="0.5"}': '90',
    outbox_waiting: '3',
    outbox_failing: '2',
    outbox_lag_seconds: '90',
    batch_size_sum: '9',
  });
  smtp.refuse = false;
  await work();
  t.has(await scrape(admin), { outbox_waiting: '0', outbox_failing: '0', outbox_lag_seconds: '0' });
});

t.test("promise 10, sealed: a key sees its own account's figures, and only the metrics key sees all", async (t) => {
  const metricsKey = 'm'.repeat(32);
  const world = await startWorld(t, { env: { COUNTERSIGN_METRICS_KEY: metricsKey } });
  const other = await addAccount(world);
  for (const order of [pens(1), pens(1), pens(10)]) await world.agent.order(order);
  await other.agent.order(pens(1));

  const own = await scrape(await other.addKey('auditor'));
  t.has(own, { [allowed]: '1', approvals_pending: '0', outbox_waiting: '0' });
  t.strictSame(
    Object.keys(own).filter((name) => /^(batch|process|nodejs)|403/.test(name)),
    [],
  );
  t.match(await scrape(world.api(metricsKey)), { [allowed]: '3', approvals_pending: '1', batch_size_count: /\d/ });

  t.match(await world.api().get('/metrics'), { status: 401 });
  t.match(await world.api(`${metricsKey}x`).get('/metrics'), { status: 401 });
  t.match(await world.agent.get('/metrics'), { status: 403 });
  t.match(await world.api(metricsKey).get('/v1/wallet'), { status: 401 });
});
