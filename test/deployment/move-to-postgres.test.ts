import t from 'tap';
import { reviewToken } from '../../src/approvals/review-link.ts';
import { refuseWhileServing } from '../../src/db/in-use.ts';
import { openDatabase } from '../../src/db/open.ts';
import { verifyLive } from '../../src/decisions/live/verify-live.ts';
import { moveToPostgres } from '../../src/deployment/move-to-postgres.ts';
import { rotateSigningKey } from '../../src/deployment/rotate-signing-key.ts';
import { ok } from '../support/api.ts';
import { runCli } from '../support/cli.ts';
import { emptyDeployment, postgresUrl } from '../support/database.ts';
import { startServer } from '../support/server.ts';
import { pens, startWorld } from '../support/world.ts';

const needsPostgres = { skip: !postgresUrl && 'needs TEST_DATABASE_URL' };

async function sqliteWorld(t) {
  const { COUNTERSIGN_DATABASE_URL, ...deployment } = await emptyDeployment(t);
  const world = await startWorld(t, { deployment, agent: { mandate: { unattendedLimitMinor: null } } });
  // Without PostgreSQL only the refusals are tested, and they come before any connection.
  const databaseUrl = COUNTERSIGN_DATABASE_URL ?? `${world.url.replace('http', 'postgres')}/unused`;
  return { ...world, move: { ...world.services.config, databaseUrl } };
}

t.test('a running server is noticed, and a stopped one is not', async (t) => {
  const { services, stop } = await startServer(t);
  await t.rejects(refuseWhileServing(services.config), /Stop it first/);
  await stop();
  await t.resolves(refuseWhileServing(services.config));
});

t.test('a running or absent source is refused', async (t) => {
  const { move, agent } = await sqliteWorld(t);
  await t.rejects(moveToPostgres(move), /Stop it first/);
  await t.rejects(moveToPostgres({ ...move, dataDir: t.testdir() }), /There is no deployment in/);
  t.match(await agent.order(pens(1)), { status: 201 });
});

t.test('promise 5, once: after a move all carries on, and the old file cannot serve', needsPostgres, async (t) => {
  const world = await sqliteWorld(t);
  const { agent, admin, move } = world;
  const metadata = { 'naïve "key"': [1.5, null, { deep: '\\ 🎉' }] };
  await Promise.all(Array.from({ length: 250 }, () => agent.order(pens(1, { metadata })).then(ok)));
  const [spent, approved] = [pens(10), pens(11)];
  for (const basket of [spent, approved] as any[]) {
    basket.approvalId = (await agent.order(basket)).body.approvalId;
    await world.approve(basket.approvalId);
  }
  ok(await agent.order(spent));
  const { checkpoint } = ok(await admin.get('/v1/audit/checkpoint'));
  const link = reviewToken(world.services.keyring, (await agent.order(pens(12))).body.approvalId, world.ownerId);
  await rotateSigningKey(world.services);
  const paths = ['orders', 'approvals', 'wallet/entries', 'agents', 'people', 'keys', 'audit/events'];
  const everything = (api) => Promise.all(paths.map((path) => api.get(`/v1/${path}?limit=1000`).then(ok)));
  const before = await everything(admin);
  await world.stop();

  const { code, stdout, stderr } = await runCli(['move-to-postgres', move.databaseUrl, '--json'], world.deployment);
  t.equal(code, 0, stderr);
  t.match(JSON.parse(stdout).tables, { orders: 251, approvals: 3, deployment: 1 });
  const deployment = { ...world.deployment, COUNTERSIGN_DATABASE_URL: move.databaseUrl };
  const node = await startServer(t, { deployment, clock: world.clock, env: { COUNTERSIGN_PUBLIC_URL: world.url } });
  t.strictSame(await everything(node.api(admin.key)), before);
  t.match(await node.api(agent.key).post('/v1/orders', spent), { status: 200, body: { replayed: true } });
  t.match(await node.api(agent.key).post('/v1/orders', approved), { status: 201 });
  t.match(await node.api().get(`/review/${link}`), { status: 200, text: /name="confirmation"/ });
  t.strictSame((await verifyLive(node.services, world.accountId, { since: [checkpoint] })).faults, []);

  await t.rejects(startServer(t, { deployment: world.deployment }), /moved to PostgreSQL/);
  await t.rejects(moveToPostgres(move), /moved to PostgreSQL/);
});

t.test('a move that fails leaves nothing, and a used target is refused', needsPostgres, async (t) => {
  const [world, other] = [await sqliteWorld(t), await sqliteWorld(t)];
  await Promise.all([world.stop(), other.stop()]);
  const onProgress = (rows) => {
    if (rows > 10) throw new Error('Interrupted');
  };
  await t.rejects(moveToPostgres({ ...world.move, onProgress }), /Interrupted/);
  t.match(await moveToPostgres(world.move), { accounts: 1 });
  await t.rejects(moveToPostgres({ ...other.move, databaseUrl: world.move.databaseUrl }), /has been used/);

  const db = await openDatabase({ dataDir: other.move.dataDir });
  await db.engine.writers.raw('create table strays (id text primary key)');
  await db.close();
  await t.rejects(moveToPostgres(other.move), /no place for strays\.id/);
});
