import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import t from 'tap';
import { exportRecords } from '../../src/decisions/exports.ts';
import { decimal, toCsv } from '../../src/decisions/spreadsheet.ts';
import { newOrigin } from '../../src/kernel/origin.ts';
import { creditWallet } from '../../src/wallet/credit-wallet.ts';
import { creditByReference } from '../../src/wallet/store.ts';
import { ok } from '../support/api.ts';
import { askFor, buyWithApproval } from '../support/history.ts';
import { manualClock } from '../support/server.ts';
import { pens, startWorld } from '../support/world.ts';

const paths = ['decisions', 'orders', 'wallet/entries'];
const sheetOf = async (world, path: string, query = '') =>
  parse((await world.admin.get(`/v1/${path}/export?${query}`)).text, { columns: true, bom: true });
const sum = (rows, column: string) => rows.reduce((total, row) => total + Number(row[column]), 0);

t.test('the three exports reconcile, with refunds, test orders and external funding among them', async (t) => {
  const world = await startWorld(t);
  const refund = async ({ id }, amountMinor) =>
    ok(await world.admin.post(`/v1/orders/${id}/refunds`, { amountMinor, reference: 'return' }));
  await refund((await buyWithApproval(world, 25)).order, 450);
  await refund(ok(await world.agent.order(pens(3))), 300);
  await refund((await buyWithApproval(world, 40, {}, await world.addAgent({ test: true }))).order, 100);
  const cheaper = await askFor(world.agent, 12);
  await world.approve(cheaper.approvalId);
  ok(await world.admin.put('/v1/catalog', { items: [{ sku: 'PEN-1', name: 'Marker pen', unitPriceMinor: 90 }] }));
  ok(await world.agent.order({ ...cheaper.basket, approvalId: cheaper.approvalId, expectedTotalMinor: 1080 }));
  ok(await world.admin.patch('/v1/account', { funding: 'external' }));
  await refund((await buyWithApproval(world, 20, { expectedTotalMinor: 1800 })).order, 50);
  await world.reject((await askFor(world.agent, 20, { expectedTotalMinor: 1800 })).approvalId);

  const [decisions, orders, ledger] = await Promise.all(paths.map((path) => sheetOf(world, path)));
  t.strictSame(
    decisions.map(({ status, test, amount, charged }) => `${status} ${test} ${amount} ${charged}`),
    [
      'consumed false 25.00 25.00',
      'consumed true 40.00 40.00',
      'consumed false 12.00 10.80',
      'consumed false 18.00 18.00',
      'rejected false 18.00 ',
    ],
  );
  t.strictSame(
    orders.map(({ funding, total, refunded, walletEffect }) => `${funding} ${total} ${refunded} ${walletEffect}`),
    [
      'wallet 25.00 4.50 -20.50',
      'wallet 3.00 3.00 0.00',
      'none 40.00 1.00 0.00',
      'wallet 10.80 0.00 -10.80',
      'external 18.00 0.50 0.00',
    ],
  );
  for (const { orderId, approvalId, totalMinor, walletEffectMinor } of orders) {
    t.equal(
      sum(
        ledger.filter((entry) => entry.orderId === orderId),
        'amountMinor',
      ),
      Number(walletEffectMinor),
    );
    if (approvalId)
      t.match(
        decisions.find((row) => row.approvalId === approvalId),
        { orderId, chargedMinor: totalMinor },
      );
  }
  t.strictSame(
    ledger.map(({ balanceMinor }) => Number(balanceMinor)),
    ledger.map((_, at) => sum(ledger.slice(0, at + 1), 'amountMinor')),
  );
  t.equal(100_000 + sum(orders, 'walletEffectMinor'), await world.balance());

  const filtered = async (query) =>
    (await Promise.all(paths.map((path) => sheetOf(world, path, query)))).map((rows) => rows.length);
  t.strictSame(await filtered(`agentId=${world.agent.id}`), [4, 4, 5]);
  t.strictSame(await filtered(`approver=${world.ownerId}&status=consumed`), [4, 4, 3]);
  t.strictSame(await filtered(`correlationId=${decisions[0].correlationId}`), [1, 1, 2]);
  t.strictSame(await filtered(`reference=${decisions[0].reference}`), [1, 1, 1]);
  t.strictSame(await filtered('minAmountMinor=1100&maxAmountMinor=2500'), [4, 2, 1]);
  t.strictSame(await filtered('decision=rejected'), [1, 0, 0]);
  t.strictSame(await filtered('kind=action'), [0, 0, 0]);
  t.strictSame(await filtered('to=2020-01-01'), [0, 0, 0]);

  for (const path of paths) {
    const { text } = await world.admin.get(`/v1/${path}/export?format=jsonl`);
    const listed = ok(await world.admin.get(`/v1/${path}?order=asc`)).data;
    t.strictSame(
      text
        .split('\n')
        .slice(0, -1)
        .map((line) => JSON.parse(line)),
      listed,
      `${path} as JSON Lines`,
    );
  }
});

t.test("a CSV has a byte order mark, the currency's digits, local dates, inert text and signed numbers", async (t) => {
  const clock = manualClock('2027-03-14T22:30:00.000Z');
  const world = await startWorld(t, {
    clock,
    account: { currency: 'KWD', timeZone: 'Asia/Kuwait' },
    agent: { name: '@Büro' },
  });
  const fields = { currency: 'KWD', reference: '=1+1', merchant: '-Café "Süd", 東京', note: 'a;=2+2\nb' };
  await buyWithApproval(world, 10, fields);
  const reply = await fetch(`${world.url}/v1/orders/export`, {
    headers: { authorization: `Bearer ${world.admin.key}` },
  });
  t.equal(reply.headers.get('content-type'), 'text/csv; charset=utf-8');
  t.equal(Buffer.from(await reply.arrayBuffer()).toString('hex', 0, 3), 'efbbbf');
  t.has(await sheetOf(world, 'orders'), [
    { date: '2027-03-15', reference: "'=1+1", merchant: `'${fields.merchant}`, note: fields.note, total: '1.000' },
  ]);
  t.has(await sheetOf(world, 'decisions'), [{ agentName: "'@Büro" }]);
  t.has((await sheetOf(world, 'wallet/entries'))[1], { amount: '-1.000', amountMinor: '-1000', balance: '99.000' });
});

t.test('any text stays one inert cell, whichever separators the spreadsheet splits on', async (t) => {
  const texts = fc.string({ unit: fc.constantFrom(...'=+-@\t\r\n",; é1') });
  const property = fc.property(texts, fc.integer(), (text, amountMinor) => {
    const csv = toCsv([[text, decimal(amountMinor)]], 'USD');
    const [[cell, amount], ...more] = parse(csv, {
      delimiter: [',', ';', '\t'],
      record_delimiter: ['\r\n', '\n', '\r'],
    });
    const isKept = cell === text || cell === `'${text}`;
    return (
      isKept && !/^[=+\-@\t\r]/.test(cell) && Math.round(Number(amount) * 100) === amountMinor && more.length === 0
    );
  });
  t.doesNotThrow(() => fc.assert(property, { seed: 4180, numRuns: 500 }));
});

t.test('a long export comes in small pieces, ends where it began, and holds nothing up while it waits', async (t) => {
  const world = await startWorld(t);
  const { services, accountId } = world;
  await services.writer.run(newOrigin(accountId, 'cli'), async (books) => {
    const credits = Array.from({ length: 4100 }, (_, at) => ({ amountMinor: at + 1, reference: `credit-${at}` }));
    await books.load(credits.map(({ reference }) => creditByReference.of(accountId, reference)));
    for (const credit of credits) await creditWallet(books, credit);
  });
  const stalled = [];
  for (let count = 0; count < 9; count++) {
    const chunks = (await exportRecords(services, accountId, 'ledger', { format: 'jsonl' })).chunks[
      Symbol.asyncIterator
    ]();
    stalled.push({ chunks, first: (await chunks.next()).value });
  }
  t.match(await world.agent.order(pens(1)), { status: 201 }, 'an order goes through beside nine stalled readers');

  const pieces = [stalled[0].first];
  for await (const piece of stalled[0].chunks) pieces.push(piece);
  const entries = pieces
    .join('')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line).amountMinor);
  t.strictSame(entries, [100_000, ...Array.from({ length: 4100 }, (_, at) => at + 1)]);
  t.ok(pieces.every(({ length }) => length < 100_000));
  t.equal((await sheetOf(world, 'wallet/entries', 'minAmountMinor=4090&maxAmountMinor=5000')).length, 11);
});

t.test('large orders are read a few at a time', async (t) => {
  const world = await startWorld(t);
  for (let count = 0; count < 6; count++)
    ok(await world.agent.order(pens(1, { metadata: { file: 'x'.repeat(600_000) } })));
  const rowsInPiece = [];
  for await (const piece of (await exportRecords(world.services, world.accountId, 'orders', { format: 'jsonl' }))
    .chunks) {
    rowsInPiece.push(piece.split('\n').length - 1);
  }
  t.strictSame(rowsInPiece, [2, 2, 2]);
});
