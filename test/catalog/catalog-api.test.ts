import { hash } from 'node:crypto';
import t from 'tap';
import { canonicalJson } from '../../src/kernel/digest.ts';
import { ok } from '../support/api.ts';
import { addAccount, catalog, pens, startWorld } from '../support/world.ts';
import { called, holdWriter } from '../support/writer.ts';

const world = await startWorld(t);
const asCsv = { 'content-type': 'text/csv' };
const skus = (reply) => ok(reply).data.map(({ sku }) => sku);

t.test('an upload adds and updates, and its event pins down what changed', async (t) => {
  const { admin, agent, events } = await addAccount(world);
  const file = 'SKU,Name,Price\nKIT-1,Field kit,8.09\nPEN-1,Marker pen,1.25\npen-1,Small pen,0\n';
  const counts = { added: 1, changed: 1, unchanged: 1, skipped: 0 };
  const logged = (await events()).length;

  t.match(ok(await admin.put('/v1/catalog?dryRun=true', file, asCsv)), { ...counts, dryRun: true });
  t.strictSame(ok(await admin.get('/v1/catalog')).data, catalog);
  t.equal((await events()).length, logged);

  t.match(ok(await admin.put('/v1/catalog', file, asCsv)), { ...counts, dryRun: false, columns: { price: 'Price' } });
  const changed = [
    { sku: 'PEN-1', name: 'Marker pen', unitPriceMinor: 125 },
    { sku: 'pen-1', name: 'Small pen', unitPriceMinor: 0 },
  ];
  t.hasStrict((await events()).at(-1), {
    type: 'catalog.updated',
    data: {
      items: [
        { ...changed[0], before: { unitPriceMinor: 100 } },
        { ...changed[1], before: null },
      ],
      digest: hash('sha256', changed.map((item) => `${canonicalJson(item)}\n`).join('')),
      fileDigest: hash('sha256', file),
    },
  });

  t.match(ok(await admin.put('/v1/catalog', file, asCsv)), { added: 0, changed: 0, unchanged: 3 });
  t.equal((await events()).length, logged + 1, 'the same file again is no change');
  t.match(await agent.order(pens(1)), { code: 'price_changed', body: { totalMinor: 125 } });
});

t.test('a long list is all or nothing', async (t) => {
  const { admin, events } = await addAccount(world);
  const rows = Array.from({ length: 4500 }, (_, at) => `S-${at},Item é ${at},${at}.50`);
  const file = `SKU,Name,Price\n${rows.join('\n')}\n`;
  t.match(await admin.put('/v1/catalog', `${file}LAST,Item,2.555555`, asCsv), {
    status: 400,
    body: { errors: [{ path: 'row 4502, column C (Price)' }] },
  });
  t.strictSame(skus(await admin.get('/v1/catalog')), ['KIT-1', 'PEN-1']);

  t.match(ok(await admin.put('/v1/catalog', file, asCsv)), { added: 4500 });
  t.match(ok(await admin.get('/v1/catalog?q=s-4499')).data, [{ name: 'Item é 4499', unitPriceMinor: 449_950 }]);
  t.equal((await events()).at(-1).data.items.length, 100);
});

t.test('an order that races an upload is priced as its place in the log says', async (t) => {
  const { admin, agent, events } = await addAccount(world);
  const dearer = { items: [{ ...catalog[1], unitPriceMinor: 200 }] };
  const orders = () => Array.from({ length: 15 }, () => agent.order(pens(1)));
  await Promise.all([...orders(), admin.put('/v1/catalog', dearer), ...orders()]);
  const types = (await events()).map(({ type }) => type);
  const upload = types.lastIndexOf('catalog.updated');
  t.notOk(types.slice(0, upload).includes('order.refused'));
  t.notOk(types.slice(upload).includes('order.placed'));
});

t.test('the encoding comes from an option or the content type', async (t) => {
  const { admin } = await addAccount(world);
  const file = Buffer.from('SKU;Name;Price\nC-1;Caf\xe9 \x96 \x80;2,4', 'latin1');
  t.match(await admin.put('/v1/catalog', file, asCsv), { status: 400, body: { errors: [{ path: 'encoding' }] } });
  t.match(await admin.put('/v1/catalog?encoding=klingon', file, asCsv), { status: 400 });
  t.match(ok(await admin.put('/v1/catalog?encoding=windows-1252', file, asCsv)), { added: 1 });
  t.match(ok(await admin.put('/v1/catalog', file, { 'content-type': 'text/csv; charset=cp1252' })), { unchanged: 1 });
  t.match(ok(await admin.get('/v1/catalog?q=c-1')).data, [{ name: 'Café – €', unitPriceMinor: 240 }]);
});

t.test('search takes words in any order, case and accent, and pages give each item once', async (t) => {
  const { admin, agent } = await addAccount(world);
  const named = {
    A: 'CAFÉ crème',
    B: 'Cafe\u0301 noir',
    'Ü/1': 'Große Łódź mug',
    D: 'ЧАЙ 100% pure',
    E: 'snake_case!',
  };
  const items = Object.entries(named).map(([sku, name]) => ({ sku, name, unitPriceMinor: 1 }));
  ok(await admin.put('/v1/catalog', { items }));
  for (const [q, found] of Object.entries({
    cafe: ['A', 'B'],
    'CRÈME  café': ['A'],
    'GROSSE lodz': ['Ü/1'],
    чай: ['D'],
    '%': ['D'],
    _: ['E'],
    '!': ['E'],
    'kit-1': ['KIT-1'],
    'cafe mug': [],
  })) {
    t.strictSame(skus(await agent.get(`/v1/catalog?${new URLSearchParams({ q })}`)), found, q);
  }

  const pages = [];
  for (let cursor = ''; cursor !== null; ) {
    const reply = await agent.get(`/v1/catalog?limit=3${cursor && `&cursor=${cursor}`}`);
    pages.push(skus(reply));
    cursor = reply.body.nextCursor;
  }
  t.strictSame(pages, [['A', 'B', 'D'], ['E', 'KIT-1', 'PEN-1'], ['Ü/1']]);
  t.match(await agent.get('/v1/catalog?cursor=00'), { status: 400 });
  t.match(await admin.delete(`/v1/catalog/${encodeURIComponent('Ü/1')}`), { status: 200 });
});

t.test('a withdrawn item cannot be ordered until it is uploaded again', async (t) => {
  const { admin, agent, events } = await addAccount(world);
  t.strictSame(ok(await admin.delete('/v1/catalog/PEN-1')), catalog[1]);
  t.match((await events()).at(-1), { type: 'catalog.withdrawn', data: catalog[1] });
  t.match(await agent.order(pens(1)), { code: 'unknown_item' });
  t.match(await admin.delete('/v1/catalog/PEN-1'), { status: 404 });
  t.match(ok(await admin.put('/v1/catalog', { items: catalog })), { added: 1, unchanged: 1 });
  t.match(await agent.order(pens(1)), { status: 201 });
});

t.test('promise 2, an agent cannot approve: only an admin sets prices', async (t) => {
  for (const reader of [world.agent, await world.addKey('auditor')]) {
    t.strictSame(skus(await reader.get('/v1/catalog')), ['KIT-1', 'PEN-1']);
    t.match(await reader.put('/v1/catalog', { items: catalog }), { code: 'forbidden' });
    t.match(await reader.delete('/v1/catalog/KIT-1'), { code: 'forbidden' });
  }
});

t.test("promise 10, accounts are sealed: another account's items do not exist", async (t) => {
  const other = await addAccount(world);
  ok(await other.admin.put('/v1/catalog', { items: [{ sku: 'SECRET', name: 'Secret', unitPriceMinor: 1 }] }));
  t.strictSame(skus(await world.admin.get('/v1/catalog?q=secret')), []);
  t.match(await world.admin.delete('/v1/catalog/SECRET'), { status: 404 });
});

t.test(
  'promise 8, acknowledged means durable: an import outlasts a withdrawal just before it in its batch',
  async (t) => {
    const { admin, accountId } = await addAccount(world);
    const { writer } = world.services;
    const batches = [];
    writer.onCommit = (requests) => batches.push(requests);
    const release = await holdWriter({ services: world.services, accountId });
    const replies = [];
    for (const send of [() => admin.delete('/v1/catalog/PEN-1'), () => admin.put('/v1/catalog', { items: catalog })]) {
      const queued = called(writer, 'run', 1);
      replies.push(send());
      await queued;
    }
    release();
    (await Promise.all(replies)).forEach(ok);
    t.strictSame(batches, [1, 2]);
    t.strictSame(ok(await admin.get('/v1/catalog')).data, catalog);
  },
);
