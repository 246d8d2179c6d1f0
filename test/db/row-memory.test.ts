import fc from 'fast-check';
import sqlite3 from 'sqlite3';
import t from 'tap';
import { accountById } from '../../src/accounts/store.ts';
import { approvalById } from '../../src/approvals/store.ts';
import { Table } from '../../src/db/table.ts';
import { postgresUrl } from '../support/database.ts';
import { startServer } from '../support/server.ts';
import { pens, startWorld } from '../support/world.ts';

const onSqlite = { skip: postgresUrl && 'only SQLite remembers rows' };

const notes = new Table<any>({
  name: 'notes',
  primaryKey: ['shelf', 'id'],
  columns: { shelf: 'text', id: 'text', title: 'text' },
  mutable: ['title'],
  remembered: ({ title }) => title !== 'filed',
});
const noteById = notes.lookup({ by: ['shelf', 'id'] });
const idsOnShelf = notes.lookup({ by: ['shelf'], only: ['shelf', 'id'] });

const save = (session, verb, row) => session.flush([{ table: notes, verb, rows: [row] }]);

const createNotes = (db) =>
  db.transaction((tx) => tx.run('create table notes (shelf text, id text, title text, primary key (shelf, id))'));

/** Gives a function that lists the tables which were loaded from since it was last called. */
function watchLoads({ engine }) {
  const { run } = engine;
  const tables = [];
  engine.run = (connection, sql, parameters) => {
    if (sql.startsWith('select')) tables.push(...[...sql.matchAll(/ from (\w+) where/g)].map(([, name]) => name));
    return run(connection, sql, parameters);
  };
  return () => tables.splice(0);
}

t.test('a transaction reads what is stored, whoever changed it and whatever was rolled back', async (t) => {
  const { services, deployment } = await startServer(t);
  const { db } = services;
  await createNotes(db);
  const otherNode = (await startServer(t, { deployment })).services.db;
  const retitle = (sql, { id, title }) => sql('notes').where({ id }).update({ title });
  const changes = {
    put: (row) => db.transaction((tx) => save(tx, 'put', row)),
    remove: (row) => db.transaction((tx) => save(tx, 'remove', row)),
    putElsewhere: (row) => otherNode.transaction((tx) => save(tx, 'put', row)),
    removeElsewhere: (row) => otherNode.transaction((tx) => save(tx, 'remove', row)),
    query: (row) => db.transaction((tx) => tx.query(retitle(tx.sql, row))),
    queryOnPool: (row) => retitle(db.engine.writers, row),
    rollBack: (row) => db.transaction((tx) => save(tx, 'put', row).then(() => Promise.reject())).catch(() => {}),
    readPart: () => db.transaction((tx) => tx.load([[idsOnShelf, [['top']]]])),
  };
  const ids = ['a', 'b', 'c'];
  const step = fc.record({
    change: fc.constantFrom('put', 'put', ...Object.keys(changes)),
    id: fc.constantFrom(...ids),
    title: fc.constantFrom(null, 'one', 'two', 'filed'),
    reads: fc.shuffledSubarray(ids),
  });

  const read = [];
  const stored = [];
  for (const { change, id, title, reads } of fc.sample(step, { seed: 1, numRuns: 400 })) {
    await changes[change]({ shelf: 'top', id, title });
    const load = (session) => session.load([[noteById, reads.map((id) => ['top', id])]]);
    read.push(await db.transaction(load));
    stored.push(await db.read(load));
  }
  t.strictSame(read, stored);
});

t.test('an approval is remembered as it is stored, and only while it is open', onSqlite, async (t) => {
  const { agent, approve, services } = await startWorld(t);
  const { db } = services;
  const order = pens(10);
  const { approvalId } = (await agent.order(order)).body;
  const want = approvalById.of(approvalId);
  const remembered = () => db.engine.memory.recall(want.lookup, want.parts);

  t.strictSame(remembered(), await db.one(want));
  await approve(approvalId);
  t.match(remembered(), { status: 'approved' });
  t.strictSame(remembered(), await db.one(want));
  t.equal((await agent.order({ ...order, approvalId })).status, 201);
  t.equal(remembered(), undefined);
});

t.test('a second order loads once, and reads no key, agent, account or log head', onSqlite, async (t) => {
  const { agent, services } = await startWorld(t);
  await agent.order(pens(1));
  const loadedTables = watchLoads(services.db);
  t.equal((await agent.order(pens(1))).status, 201);
  const tables = loadedTables();
  t.strictSame(
    tables.filter((name) => ['keys', 'agents', 'accounts', 'log_heads'].includes(name)),
    [],
  );
  t.equal(tables.at(-1), 'pragma_data_version', 'which ends the first load');
});

t.test('the memory is emptied after a few megabytes', onSqlite, async (t) => {
  const { services, accountId } = await startWorld(t);
  const { db } = services;
  await createNotes(db);
  const loadedTables = watchLoads(db);
  async function isAccountLoaded() {
    await db.transaction((tx) => tx.one(accountById.of(accountId)));
    return loadedTables().includes('accounts');
  }

  await isAccountLoaded();
  t.equal(await isAccountLoaded(), false);
  for (const id of 'abcde') await db.transaction((tx) => save(tx, 'put', { shelf: 'top', id, title: id.repeat(1e6) }));
  t.equal(await isAccountLoaded(), true);
});

t.test('a connection lets go of old prepared statements, and can run them again', onSqlite, async (t) => {
  const { db } = (await startServer(t)).services;
  const finalized = t.capture(sqlite3.Statement.prototype, 'finalize', sqlite3.Statement.prototype.finalize);
  const numbers = [...Array(300).keys(), 0];
  const answers = [];
  await db.transaction(async (tx) => {
    for (const number of numbers) answers.push((await tx.run(`select ${number} as n`))[0].n);
  });
  t.strictSame(answers, numbers);
  t.ok(finalized().length >= 300 - 256);
});
