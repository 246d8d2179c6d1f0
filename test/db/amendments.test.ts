import fc from 'fast-check';
import t from 'tap';
import { Batch } from '../../src/db/batch.ts';
import { Table } from '../../src/db/table.ts';
import { TableChanges } from '../../src/db/table-changes.ts';
import { startServer } from '../support/server.ts';

const notes = new Table<any>({
  name: 'notes',
  primaryKey: ['id'],
  columns: { id: 'text', title: 'text', count: 'integer', done: 'boolean', body: 'json' },
  mutable: ['title', 'count', 'done', 'body'],
  amendable: true,
});
const noteById = notes.lookup({ by: ['id'] });
const blank = { title: null, count: null, done: false, body: null };

t.test('a change sends only the columns that differ in one of its rows', async (t) => {
  const stored = { id: 'a', title: 'Old', count: 1, done: false, body: { long: 'text' } };
  function sent(...differences) {
    const changes = new TableChanges(notes);
    for (const [id, difference] of differences.entries())
      changes.add('put', `${id}`, { ...stored, ...difference }, stored);
    return changes.writes().map(({ verb, columns }) => [verb, columns]);
  }
  t.strictSame(sent({ count: 0 }), [['amend', ['count']]]);
  t.strictSame(sent({ done: true }, { title: null }), [['amend', ['title', 'done']]]);
  t.strictSame(sent({}), []);
});

t.test('any run of reads, changes and flushes leaves the rows that a plain map would hold', async (t) => {
  const { db } = (await startServer(t)).services;
  await db.transaction((tx) =>
    tx.run('create table notes (id text primary key, title text, count bigint, done boolean, body json)'),
  );
  const columns = {
    title: fc.constantFrom(null, '', 'null', 'é "x"'),
    count: fc.constantFrom(null, 0, Number.MAX_SAFE_INTEGER),
    done: fc.boolean(),
    body: fc.constantFrom(null, [], { b: 1, a: [null] }),
  };
  const step = fc.record({
    verb: fc.constantFrom('read', 'read', 'put', 'put', 'put', 'remove', 'flush'),
    id: fc.constantFrom('a', 'b'),
    changes: fc.record(columns, { requiredKeys: [], noNullPrototype: true }),
  });

  const model = new Map();
  const stored = [];
  const expected = [];
  for (const steps of fc.sample(fc.array(step, { minLength: 4, maxLength: 12 }), { seed: 1, numRuns: 200 })) {
    await db.transaction(async (session) => {
      const batch = new Batch(session);
      for (const { verb, id, changes } of steps) {
        const row = { id, ...blank, ...model.get(id), ...changes };
        if (verb === 'read') await batch.load([noteById.of(id)]);
        else if (verb === 'flush') await batch.startFlush();
        else batch.write(verb, notes, row);
        if (verb === 'put') model.set(id, row);
        if (verb === 'remove') model.delete(id);
      }
      await batch.startFlush();
      await batch.idleSession();
    });
    // As text, so that the order of a JSON column's members counts.
    stored.push(JSON.stringify(await db.rows(notes, (query) => query.orderBy('id'))));
    expected.push(JSON.stringify([...model.keys()].sort().map((id) => model.get(id))));
  }
  t.strictSame(stored, expected);
});
