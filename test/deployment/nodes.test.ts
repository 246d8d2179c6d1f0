import { pino } from 'pino';
import t from 'tap';
import { migrations } from '../../migrations/index.ts';
import { readConfig } from '../../src/cli/config.ts';
import { closeServices, openServices } from '../../src/open-services.ts';
import { ok } from '../support/api.ts';
import { emptyDeployment, postgresUrl } from '../support/database.ts';
import { isCommitted, startPostgresProxy } from '../support/postgres-proxy.ts';
import { startServer } from '../support/server.ts';
import { pens, startWorld } from '../support/world.ts';

const needsPostgres = { skip: !postgresUrl && 'needs TEST_DATABASE_URL' };
const metricsKey = 'm'.repeat(32);
const open = (deployment) => openServices(readConfig(deployment), pino({ level: 'silent' }));

/** A second node, whose way to PostgreSQL can be broken. */
async function nodeBehindProxy(t, world) {
  const proxy = await startPostgresProxy(world.deployment.COUNTERSIGN_DATABASE_URL);
  t.teardown(proxy.close);
  const deployment = { ...world.deployment, COUNTERSIGN_DATABASE_URL: proxy.url };
  const node = await startServer(t, { deployment, clock: world.clock, env: { COUNTERSIGN_METRICS_KEY: metricsKey } });
  return { ...node, proxy, agent: node.api(world.agent.key) };
}

/** Resolves once the node has been told of a change to the topic, or has waited in vain. */
async function isWoken({ services }, topic: string, change: () => Promise<unknown>) {
  using watch = services.signals.watch([topic]);
  let hasGivenUp = false;
  const giveUp = setTimeout(() => (hasGivenUp = true), 30_000);
  await change();
  await watch.changed(31_000);
  clearTimeout(giveUp);
  return !hasGivenUp;
}

t.test('simultaneous first starts migrate once and agree on their keys', async (t) => {
  const deployment = await emptyDeployment(t);
  const nodes = await Promise.all([1, 2, 3].map(() => open(deployment)));
  t.teardown(() => Promise.all(nodes.map(closeServices)));
  t.strictSame(await nodes[0].db.sql('knex_migrations').orderBy('id').pluck('name'), Object.keys(migrations));
  t.equal(new Set(nodes.map(({ keyring }) => keyring.signingKid)).size, 1);
});

t.test('a newer schema is refused', async (t) => {
  const { services, deployment } = await startServer(t);
  await services.db.engine.writers('knex_migrations').insert({ name: '999-future', batch: 2 });
  await t.rejects(open(deployment), /A newer Countersign has upgraded this database \(999-future\)/);
});

t.test('promise 5, once: a decision on one node wakes another, and the two place one order', async (t) => {
  const world = await startWorld(t);
  const other = await startServer(t, { deployment: world.deployment, clock: world.clock });
  const basket = pens(10);
  const { approvalId } = (await world.agent.order(basket)).body;
  t.ok(await isWoken(other, approvalId, () => world.approve(approvalId)));
  const resumes = [world, other, world, other].map((node) =>
    node.api(world.agent.key).post('/v1/orders', { ...basket, approvalId }),
  );
  t.strictSame((await Promise.all(resumes)).map((reply) => reply.status).sort(), [200, 200, 200, 201]);
});

t.test('news that a node missed while cut off reaches it, and so does later news', needsPostgres, async (t) => {
  const world = await startWorld(t);
  const node = await nodeBehindProxy(t, world);
  const ask = async () => (await world.agent.order(pens(10))).body.approvalId;
  const [missed, later] = [await ask(), await ask()];
  t.ok(
    await isWoken(node, missed, async () => {
      node.proxy.state = 'down';
      node.proxy.cutAll();
      await world.approve(missed);
      node.proxy.state = 'up';
    }),
  );
  t.ok(await isWoken(node, later, () => world.approve(later)));
});

for (const state of ['down', 'hung'] as const) {
  t.test(
    `promise 1, fail closed: with the database ${state}, gates answer 503 and recover`,
    needsPostgres,
    async (t) => {
      const world = await startWorld(t);
      const { proxy, agent, api } = await nodeBehindProxy(t, world);
      ok(await agent.post('/v1/orders', pens(1)));
      proxy.state = state;
      if (state === 'down') proxy.cutAll();
      const basket = pens(2);
      const [scrape, ...replies] = await Promise.all([
        api(metricsKey).get('/metrics'),
        agent.post('/v1/orders', basket),
        agent.post('/v1/actions', { reference: 'a', tool: 'send', params: {} }),
        agent.post('/v1/quotes', basket),
        agent.get('/readyz'),
      ]);
      for (const reply of replies) t.match(reply, { status: 503, code: 'unavailable', body: { retryable: true } });
      t.equal(await world.balance(), 100_000 - 100);
      t.match(scrape.text, /^countersign_database_up 0$/m);

      proxy.state = 'up';
      let retried;
      for (let attempt = 0; attempt < 10 && retried?.status !== 201; attempt++) {
        retried = await agent.post('/v1/orders', basket);
      }
      t.equal(retried.status, 201);
    },
  );
}

t.test('promise 5, once: when the answer to a commit is lost, the retry is a replay', needsPostgres, async (t) => {
  const world = await startWorld(t);
  const { proxy, agent } = await nodeBehindProxy(t, world);
  const basket = pens(1);
  proxy.cutsAt = isCommitted;
  t.match(await agent.post('/v1/orders', basket), { status: 503 });
  proxy.cutsAt = undefined;
  t.match(await agent.post('/v1/orders', basket), { status: 200, body: { replayed: true } });
  t.equal(await world.balance(), 100_000 - 100);
});

t.test('a start that meets a silent database fails, so that it can be started again', needsPostgres, async (t) => {
  const deployment = await emptyDeployment(t);
  const proxy = await startPostgresProxy(deployment.COUNTERSIGN_DATABASE_URL);
  t.teardown(proxy.close);
  proxy.cutsAt = (answer) => {
    if (answer.includes('table_catalog')) proxy.state = 'hung';
    return false;
  };
  const start = startServer(t, { deployment: { ...deployment, COUNTERSIGN_DATABASE_URL: proxy.url } });
  await t.rejects(start, /did not answer in time/);
});
