import fs, { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { dirname, join } from 'node:path';
import t from 'tap';
import { verifyLive } from '../../src/decisions/live/verify-live.ts';
import { ok } from '../support/api.ts';
import { emptyDeployment, postgresUrl } from '../support/database.ts';
import { askFor } from '../support/history.ts';
import { inProcessCli } from '../support/in-process-cli.ts';
import { signIn } from '../support/principal.ts';
import { allowLoopback, startReceiver } from '../support/receiver.ts';
import { startServer } from '../support/server.ts';
import { addAccount, pens, startWorld } from '../support/world.ts';

const onSqlite = { skip: postgresUrl && 'backup files are for SQLite' };

/** All that could act at the time of a backup. */
async function startBeforeBackup(t) {
  const world = await startWorld(t, { env: allowLoopback });
  const approved = await askFor(world.agent);
  await world.approve(approved.approvalId);
  const pending = await askFor(world.agent);
  const browser = await signIn(world);
  const leaked = ok(await world.admin.post('/v1/keys', { role: 'auditor', name: 'Leaked' }));
  const dataDir = world.deployment.COUNTERSIGN_DATA_DIR;
  const backup = join(dirname(dataDir), 'backup.db');
  return { ...world, approved, pending, browser, leaked, dataDir, backup, cli: inProcessCli(world.env) };
}

/** Backs up, then spends the approval and revokes a key, as the backup cannot know. */
async function startAfterBackup(t) {
  const world = await startBeforeBackup(t);
  await world.cli.text('backup', world.backup);
  ok(await world.approved.resume());
  ok(await world.admin.delete(`/v1/keys/${world.leaked.id}`));
  return world;
}

async function checkThatNothingActs(t, world, { accountId, adminKey }) {
  const server = await startServer(t, { deployment: world.deployment });
  for (const key of [world.admin.key, world.leaked.key]) {
    t.equal((await server.api(key).get('/v1/orders')).status, 401, 'an old key is dead');
  }
  const oldAgent = server.api(world.agent.key);
  t.match(await oldAgent.get('/v1/orders'), { status: 403, code: 'agent_suspended' });
  const cookie = [...world.browser.cookies].map((pair) => pair.join('=')).join('; ');
  const page = await fetch(`${server.url}/console`, { headers: { cookie }, redirect: 'manual' });
  t.match(page.headers.get('location'), /sign-?in/, 'the session has ended');

  const admin = server.api(adminKey);
  t.match(ok(await admin.get('/v1/decisions')).data, [
    { status: 'cancelled', cancelCause: 'restored' },
    { status: 'cancelled', cancelCause: 'restored', decision: 'approved' },
  ]);
  const agent = server.api(ok(await admin.post(`/v1/agents/${world.agent.id}/rotate-key`)).key);
  const again = { ...world.approved.basket, approvalId: world.approved.approvalId };
  t.match(await agent.post('/v1/orders', again), { code: 'agent_suspended' });
  ok(await admin.patch(`/v1/agents/${world.agent.id}`, { suspended: false }));
  t.match(await oldAgent.post('/v1/orders', pens(1)), { status: 401 }, 'the old key stays dead');
  t.match(await agent.post('/v1/orders', again), { code: 'approval_invalid' }, 'the approval stays dead');
  t.match(await agent.post('/v1/orders', pens(1)), { status: 201 }, 'and the owner has the account working again');

  t.ok(ok(await admin.get('/v1/audit/events')).data.some(({ type }) => type === 'account.restored'));
  t.strictSame((await verifyLive(server.services, accountId)).faults, []);
  return { server, admin };
}

t.test('promise 5, once: a restore revives neither a spent approval nor a revoked key', onSqlite, async (t) => {
  const world = await startAfterBackup(t);
  const { checkpoint } = ok(await world.admin.get('/v1/audit/checkpoint'));
  t.match(await world.cli.error('restore', world.backup), 'Stop it first');
  await world.stop();
  const backupBytes = readFileSync(world.backup);

  const { accounts, replacedDatabase } = await world.cli.json('restore', world.backup);
  t.match(accounts, [{ cancelledApprovals: 2, suspendedAgents: 1, revokedKeys: 3 }]);
  t.ok(readFileSync(world.backup).equals(backupBytes), 'the backup is untouched');
  const { server } = await checkThatNothingActs(t, world, accounts[0]);
  const { faults } = await verifyLive(server.services, world.accountId, { since: [checkpoint] });
  t.match(faults, [/History was rewritten/], 'a later checkpoint shows what was lost');
  await server.stop();

  const undone = await world.cli.json('restore', replacedDatabase);
  const { api } = await startServer(t, { deployment: world.deployment });
  t.match(
    ok(await api(undone.accounts[0].adminKey).get('/v1/orders')).data,
    [{ totalMinor: 1000 }],
    'nothing was destroyed',
  );
});

t.test('promise 5, once: the same steps make a database safe that other tools have put back', async (t) => {
  const world = await startBeforeBackup(t);
  ok(await world.admin.post('/v1/webhooks', { url: (await startReceiver(t)).url, types: ['order.refunded'] }));
  const other = await addAccount(world, { account: { email: 'other@example.com' } });
  await world.stop();
  await world.cli.text('restore', '--in-place');
  const { accounts } = await world.cli.json('restore', '--in-place');
  const restored = accounts.find(({ accountId }) => accountId === world.accountId);
  const { server, admin } = await checkThatNothingActs(t, world, restored);
  t.match(ok(await admin.get('/v1/webhooks')).data, [{ status: 'paused' }]);
  t.equal((await server.api(other.admin.key).get('/v1/orders')).status, 401, 'in every account');
});

t.test('promise 5, once: wherever a restore is cut short, what is in place is safe', onSqlite, async (t) => {
  const world = await startAfterBackup(t);
  await world.stop();

  // The data folder just before each step is what a crash at that step would leave.
  const crashes: string[] = [];
  for (const step of ['copyFile', 'link', 'open', 'rename', 'rm']) {
    const real = fs.promises[step];
    t.teardown(() => Object.assign(fs.promises, { [step]: real }) && syncBuiltinESMExports());
    fs.promises[step] = (...args) => {
      if (String(args[0]).startsWith(dirname(world.dataDir))) {
        crashes.push(`${world.dataDir}-crash-${crashes.length}`);
        cpSync(world.dataDir, crashes.at(-1), { recursive: true });
      }
      return real(...args);
    };
  }
  syncBuiltinESMExports();
  await world.cli.text('restore', world.backup);

  const statuses = new Set();
  for (const folder of [...crashes]) {
    const cli = inProcessCli({ COUNTERSIGN_DATA_DIR: folder });
    statuses.add((await cli.json('decisions', 'show', world.approved.approvalId)).status);
    t.notMatch(await cli.text('keys', 'list'), world.leaked.id);
  }
  t.strictSame(
    [...statuses],
    ['consumed', 'cancelled'],
    'first the old database, then the new one, and never "approved"',
  );
});

t.test('a backup is one private file without mail, and is whole though orders keep coming', onSqlite, async (t) => {
  const world = await startBeforeBackup(t);
  await askFor(world.agent);
  const orders = Promise.all(Array.from({ length: 30 }, () => world.agent.order(pens(1))));
  t.match(await world.cli.text('backup', world.backup), /Keep a copy of the keys file.*keys\.json/);
  t.ok((await orders).every(({ status }) => status === 201));
  t.strictSame(readdirSync(dirname(world.backup)), ['backup.db', 'data']);
  t.equal(statSync(world.backup).mode & 0o777, 0o600);
  t.notMatch(readFileSync(world.backup, 'latin1'), 'approval_request');
  t.match(await world.cli.error('backup', world.backup), 'exists already');
  t.match(await world.cli.error('backup', join(world.backup, '../none/x.db')), 'There is no folder');

  const elsewhere = { ...(await emptyDeployment(t)), COUNTERSIGN_KEYS_FILE: join(world.dataDir, 'keys.json') };
  t.match(await inProcessCli(elsewhere).error('backup', `${world.backup}2`), 'There is no database');
  t.equal((await inProcessCli(elsewhere).json('restore', world.backup)).replacedDatabase, null);
  t.match(await inProcessCli(elsewhere).json('verify', '--live'), { ok: true });
});

t.test('a restore that cannot be right changes nothing, and one over a ruined database works', onSqlite, async (t) => {
  const world = await startAfterBackup(t);
  const foreign = await startAfterBackup(t);
  await world.stop();
  const live = join(world.dataDir, 'countersign.db');
  const before = { names: readdirSync(world.dataDir), bytes: readFileSync(live) };
  const bytes = readFileSync(world.backup);

  t.match(await world.cli.error('restore', foreign.backup), 'belongs to another deployment');
  t.match(await world.cli.error('restore', `${world.backup}.none`), 'There is no file');
  t.match(await world.cli.error('restore'), 'Give either');
  for (const content of ['', 'not a database at all', bytes.subarray(0, bytes.length / 2)]) {
    writeFileSync(`${world.backup}.bad`, content);
    t.match(await world.cli.error('restore', `${world.backup}.bad`), 'is damaged, or is not a Countersign backup');
  }
  const keyless = { ...world.env, COUNTERSIGN_KEYS_FILE: `${world.backup}.keys` };
  t.match(await inProcessCli(keyless).error('restore', world.backup), /keys file .* is missing/);
  t.notOk(existsSync(keyless.COUNTERSIGN_KEYS_FILE));
  t.strictSame(readdirSync(world.dataDir), before.names);
  t.ok(readFileSync(live).equals(before.bytes));

  await world.cli.text('signing-key', 'rotate');
  writeFileSync(live, 'ruined '.repeat(1000));
  const { accounts, replacedDatabase } = await world.cli.json('restore', world.backup);
  t.match(readFileSync(replacedDatabase, 'utf8'), /^ruined/);
  await checkThatNothingActs(t, world, accounts[0]);
});

t.test(
  'the last commits of a server that was killed are kept, and stay out of the restored database',
  onSqlite,
  async (t) => {
    const world = await startAfterBackup(t);
    const killed = `${world.dataDir}-killed`;
    cpSync(world.dataDir, killed, { recursive: true });
    t.ok(statSync(join(killed, 'countersign.db-wal')).size > 0);
    const cli = inProcessCli({ COUNTERSIGN_DATA_DIR: killed });
    const statusNow = async () => (await cli.json('decisions', 'show', world.approved.approvalId)).status;
    const { replacedDatabase } = await cli.json('restore', world.backup);
    t.equal(await statusNow(), 'cancelled');

    rmSync(join(killed, 'countersign.db'));
    await cli.text('restore', replacedDatabase);
    t.equal(await statusNow(), 'consumed');
  },
);

t.test("on PostgreSQL both commands point to PostgreSQL's own tools", async (t) => {
  const empty = await emptyDeployment(t);
  const cli = inProcessCli({
    COUNTERSIGN_DATABASE_URL: `postgres:///none?host=${empty.COUNTERSIGN_DATA_DIR}`,
    ...empty,
  });
  t.match(await cli.error('backup', 'x.db'), 'pg_dump');
  t.match(await cli.error('restore', 'x.db'), /pg_restore.*restore --in-place/);
});
