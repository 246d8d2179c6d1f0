import { setTimeout } from 'node:timers/promises';
import t from 'tap';
import { accountOf, accounts } from '../../src/accounts/store.ts';
import { newOrigin } from '../../src/kernel/origin.ts';
import { Unavailable } from '../../src/kernel/refusal.ts';
import { creditWallet } from '../../src/wallet/credit-wallet.ts';
import { ok } from '../support/api.ts';
import { postgresUrl } from '../support/database.ts';
import { startServer } from '../support/server.ts';
import { addAccount, pens, startWorld } from '../support/world.ts';

const credit = (reference) => (books) => creditWallet(books, { amountMinor: 1, reference });

t.test('waiting requests share a commit across accounts, and each log stays gapless', async (t) => {
  const world = await startWorld(t, { balanceMinor: 0 });
  const other = await addAccount(world, { balanceMinor: 0 });
  const { writer } = world.services;
  const batches = [];
  writer.onCommit = (requests) => batches.push(requests);
  await Promise.all(
    Array.from({ length: 200 }, (_, n) =>
      writer.run(newOrigin((n % 2 ? world : other).accountId, 'cli'), credit(`c${n}`)),
    ),
  );
  t.strictSame(batches, [200]);
  for (const account of [world, other]) {
    const events = await account.events();
    t.strictSame(
      events.map((event) => event.seq),
      [...events.keys()],
    );
    t.equal(await account.balance(), 100);
  }
});

/** Calls `act` once, in place of the next statement that matches. */
function intercept({ db: { engine } }, pattern, act) {
  const { run } = engine;
  engine.run = (connection, sql, parameters) => {
    if (!pattern.test(sql)) return run(connection, sql, parameters);
    engine.run = run;
    return act(() => run(connection, sql, parameters));
  };
}

t.test(
  'a request joins a batch that is loading if its account is locked, and is decided in its own time',
  async (t) => {
    const world = await startWorld(t);
    const other = await addAccount(world);
    const { services, clock } = world;
    const batches = [];
    services.writer.onCommit = (requests) => batches.push(requests);
    const readClock = ({ accountId }) => services.writer.run(newOrigin(accountId, 'cli'), (books) => books.now);

    let latecomers = [];
    intercept(services, /^select \(select/, (run) => {
      clock.set('2099-01-01T00:00:00.000Z');
      latecomers = [world, other, world].map(readClock);
      return run();
    });
    await readClock(world);
    t.strictSame(await Promise.all(latecomers), Array(3).fill('2099-01-01T00:00:00.000Z'));
    t.strictSame(batches, [2, 2]);
  },
);

t.test('promise 8, a reply that was made ready during a commit is not sent if the commit fails', async (t) => {
  const { agent, admin, services, balance } = await startWorld(t);
  intercept(services, /^commit$/, async () => {
    await setTimeout(50);
    throw new Error('The disk is full');
  });
  t.match(await agent.order(pens(1)), { status: 503, code: 'unavailable' });
  t.strictSame([await balance(), (await admin.get('/v1/orders')).body.data], [100_000, []]);
});

t.test('a request that throws, breaks a constraint or forgets its event fails alone and leaves nothing', async (t) => {
  const { services, accountId, balance, events } = await startWorld(t, { balanceMinor: 0 });
  const before = (await events()).length;
  const throws = async (books) => {
    await credit('thrown')(books);
    throw new Error('a bug');
  };
  const breaksConstraint = async (books) => {
    await credit('broken')(books);
    books.put(accounts, { ...(await accountOf(books, accountId)), approvalThresholdMinor: -1 });
  };
  const forgetsEvent = async (books) =>
    books.put(accounts, { ...(await accountOf(books, accountId)), name: 'Unlogged' });

  // Early requests are being written while later ones are decided, so each fault is tried at both ends of a long batch.
  let credited = 0;
  for (const fault of [throws, breaksConstraint, forgetsEvent]) {
    for (const position of [0, 16, 39]) {
      const useCases = Array.from({ length: 40 }, (_, at) => (at === position ? fault : credit(`c${credited++}`)));
      const results = await Promise.allSettled(
        useCases.map((useCase) => services.writer.run(newOrigin(accountId, 'cli'), useCase)),
      );
      t.strictSame(
        [...results.keys()].filter((at) => results[at].status === 'rejected'),
        [position],
      );
    }
  }
  t.strictSame([await balance(), (await events()).length - before], [credited, credited]);
  t.match(await accountOf(services.db, accountId), { name: 'Field Office', approvalThresholdMinor: 1000 });
});

t.test('a full queue refuses at once and then recovers', async (t) => {
  const { services, accountId } = await startWorld(t);
  const run = (lines) => services.writer.run(newOrigin(accountId, 'cli'), () => 'done', { lines });
  const results = await Promise.allSettled(Array.from({ length: 60 }, () => run(2000)));
  const refused = results.filter((result) => result.reason instanceof Unavailable).length;
  t.ok(refused > 0 && refused < 60, `${refused} were refused`);
  t.equal(await run(2000), 'done');
});

t.test(
  'promise 8, acknowledged means durable: commits are synced, and the mail of a stopped node is still sent',
  async (t) => {
    const { agent, services, stop, deployment, clock } = await startWorld(t);
    const [setting] = await services.db.transaction((tx) =>
      tx.run(postgresUrl ? 'show synchronous_commit' : 'pragma synchronous'),
    );
    t.strictSame(setting, postgresUrl ? { synchronous_commit: 'on' } : { synchronous: 2 });
    const { approvalId } = (await agent.order(pens(10))).body;
    await stop();

    const restarted = await startServer(t, { deployment, clock });
    await restarted.work();
    t.equal(restarted.smtp.messages.length, 1);
    t.match(await restarted.api(agent.key).get(`/v1/approvals/${approvalId}`), { body: { status: 'pending' } });
  },
);

t.test('promise 8, a change whose event cannot be stored does not happen', async (t) => {
  const { agent, admin, services, accountId, balance, events } = await startWorld(t);
  const squatter = { accountId, seq: (await events()).length, type: 'x', correlationId: 'x', body: '{}' };
  await services.db.transaction((tx) => tx.query(tx.sql('events').insert(squatter)));
  const reply = await agent.order(pens(1));
  t.match(reply, { status: 500, code: 'internal_error', body: { retryable: false } });
  t.notMatch(reply.text, /events|constraint|unique/i);
  t.strictSame([await balance(), (await admin.get('/v1/orders')).body.data], [100_000, []]);
});

t.test('the database refuses to change or delete events and ledger entries', async (t) => {
  const { services } = await startWorld(t);
  for (const table of ['events', 'wallet_entries']) {
    await t.rejects(
      services.db.transaction((tx) => tx.query(tx.sql(table).update({ type: 'x' }))),
      /append-only/,
    );
    await t.rejects(
      services.db.transaction((tx) => tx.query(tx.sql(table).delete())),
      /append-only/,
    );
  }
});

t.test(
  "on PostgreSQL, a plan that was made for an empty table does not go on reading the agent's history",
  { skip: !postgresUrl && 'needs TEST_DATABASE_URL' },
  async (t) => {
    const { agent, services } = await startWorld(t, { agent: { mandate: { unattendedLimitMinor: null } } });
    const inWriter = (sql) => services.db.transaction((tx) => tx.run(sql));
    await inWriter('alter table orders set (autovacuum_enabled = false)');
    async function rowsReadFor(orders) {
      const before = await rowsRead();
      for (let order = 0; order < orders; order++) ok(await agent.order(pens(1)));
      return (await rowsRead()) - before;
    }
    async function rowsRead() {
      await inWriter('select pg_stat_force_next_flush()');
      const [{ n }] = await inWriter(
        "select sum(idx_tup_read) as n from pg_stat_user_indexes where relname = 'orders'",
      );
      return Number(n);
    }
    await rowsReadFor(600);
    t.equal(await rowsReadFor(20), 0);
  },
);
