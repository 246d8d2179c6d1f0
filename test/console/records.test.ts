import { parse } from 'csv-parse/sync';
import t from 'tap';
import { ok } from '../support/api.ts';
import { signInToConsole } from '../support/console.ts';
import { addAccount, pens, startWorld } from '../support/world.ts';

const server = await startWorld(t);
let accounts = 0;

async function newAccount(options = {}) {
  const email = `owner-${++accounts}@example.com`;
  const world = await addAccount(server, { ...options, account: { email } });
  const ask = async (dollars: number, reference: string, agent = world.agent) => {
    const basket = pens(dollars, { reference });
    return { ...basket, approvalId: (await agent.order(basket)).body.approvalId };
  };
  return { ...world, ask, owner: await signInToConsole(server, email) };
}

t.test('a credit or refund that is sent twice at once counts once', async (t) => {
  const { owner, agent, balance } = await newAccount();
  const wallet = await owner.open('/console/wallet');
  const twice = (page, form, amountMinor) => Promise.all([1, 2].map(() => page.submit(form, { amountMinor })));
  const credited = await twice(wallet, 'credit', '1.250,50');
  t.strictSame(credited.map(({ text }) => /nothing was added a second time/.test(text)).sort(), [false, true]);
  t.equal(await balance(), 225_050);
  t.equal((await wallet.submit('credit', { amountMinor: '9' })).status, 409, 'the same form with another amount');
  t.match((await credited[0].submit('credit', { amountMinor: '1250.50' })).text, 'Balance $3,501.00');

  const order = await owner.open(`/console/orders/${ok(await agent.order(pens(9))).id}`);
  const refused = await order.submit('refund', { amountMinor: '9.01', reference: 'Broken' });
  t.match(refused, { status: 400, text: /Only \$9\.00 of this order is left/ });
  t.has(refused.valuesOf('refund'), { amountMinor: '9.01', reference: 'Broken' });
  const [refunded] = await twice(order, 'refund', '4');
  t.equal(await balance(), 350_100 - 500);
  t.match(await refunded.submit('refund', { amountMinor: '5' }), { text: /Refunded/, forms: { length: 0 } });
  for (const amountMinor of ['', '0', '-5', '1.234', '€5']) {
    t.equal((await (await owner.open('/console/wallet')).submit('credit', { amountMinor })).status, 400, amountMinor);
  }
  t.equal(await balance(), 350_100);
});

t.test('the inbox holds what waits for me, most urgent first, and the yeses that I can withdraw', async (t) => {
  const { owner, admin, agent, ask, approve, reject, addAgent } = await newAccount();
  t.match((await owner.open('/console/inbox')).text, /Nothing is waiting for you/);
  const colleague = ok(await admin.post('/v1/people', { name: 'Lead', email: 'l@example.com', roles: ['approver'] }));
  await ask(10, 'not-mine', await addAgent({ principalIds: [colleague.id] }));
  await ask(11, 'tomorrow');
  await agent.act({ reference: 'soon', tool: 'send_mail', params: {} });
  await approve((await ask(12, 'unused')).approvalId);
  await reject((await ask(13, 'refused')).approvalId);

  const { text } = await owner.open('/console/inbox');
  t.match(text, /Inbox 2 waiting/);
  t.match(text, /Waiting for you.*soon 15 minutes left.*tomorrow 24 hours left \$11\.00 Approved, not yet used/);
  t.match(text, /not yet used.*unused.*Your recent decisions.*refused.*Rejected/);
  t.notMatch(text, /not-mine/);
  server.clock.advance(900);
  t.notMatch((await owner.open('/console/inbox')).text, /soon/, 'a deadline holds before any sweep');
});

t.test('decisions are filtered in major units, paged, and exported with the same filters', async (t) => {
  const { owner, ask, reject } = await newAccount({ agent: { mandate: { maxPendingApprovals: null } } });
  const asked = await Promise.all(Array.from({ length: 55 }, (_, at) => ask(10 + at, `ask-${at}`)));
  await reject(asked[3].approvalId);
  const listed = (page) => page.links.filter((link) => link.startsWith('/console/decisions/apr_'));

  const first = await owner.open('/console/decisions?agentId=&status=pending&minAmount=11&from=');
  const second = await owner.open(first.links.find((link) => link.includes('cursor=')));
  t.strictSame([listed(first).length, new Set([...listed(first), ...listed(second)]).size], [50, 53]);
  const exported = await owner.open(second.links.find((link) => link.includes('format=csv')));
  t.equal(parse(exported.html, { bom: true, columns: true }).length, 53);
  t.strictSame(listed(await owner.open('/console/decisions?decision=rejected&maxAmount=13.00')), [
    `/console/decisions/${asked[3].approvalId}`,
  ]);
  t.match((await owner.open('/console/decisions?to=2001-01-01')).text, /No decision matches/);
  t.match(await owner.open('/console/decisions?minAmount=lots'), { status: 400, html: /value="lots"/ });
});

t.test('a decision shows its timeline and checks, and says so when its row has been edited', async (t) => {
  const { owner, agent, ask, approve, reject } = await newAccount();
  const [bought, refused] = [await ask(10, 'bought'), await ask(20, 'refused')];
  await approve(bought.approvalId);
  await reject(refused.approvalId);
  ok(await agent.order(bought));
  const textOn = async ({ approvalId }) => (await owner.open(`/console/decisions/${approvalId}`)).text;
  t.match(await textOn(bought), /Signature Valid Proof In the log Record Matches its events/);
  t.match(await textOn(bought), /asked for.*was stopped.*Approved Emailed link.*was used.*placed for \$10\.00/);
  t.match(await textOn(refused), /only a yes is signed.*Matches its events.*Rejected Emailed link: Not needed/);
  t.notMatch(await textOn(refused), /does not check out/);

  const edit = ({ approvalId }, changes) =>
    server.services.db.transaction((tx) => tx.query(tx.sql('approvals').where({ id: approvalId }).update(changes)));
  await edit(bought, { amountMinor: 1 });
  await edit(refused, { status: 'approved', decision: 'approved' });
  for (const record of [bought, refused]) {
    t.match(await textOn(record), /This record does not check out.*Signature Not valid.*Does not match/);
  }
});

t.test('a price list is checked, imported, searched and withdrawn', async (t) => {
  const { owner, admin } = await newAccount();
  const page = await owner.open('/console/catalog/upload');
  const upload = (csv, fields = {}) => page.submit('import', { file: new File([csv], 'list.csv'), ...fields });
  const prices = async () => ok(await admin.get('/v1/catalog?q=T-0')).data.map((item) => item.unitPriceMinor);
  const good = 'SKU;Name;Price\r\nT-01;Thé vert;2,40\r\nT-02;Tasse;11,00\r\n';

  t.match(await upload(`${good}T-03;Pot;cheap\r\n`), { status: 400, text: /In row 4, column C \(Price\): "cheap"/ });
  t.match(await upload(''), { status: 400, text: /Choose a file/ });
  t.match(await upload(Buffer.from(good, 'latin1')), { status: 400, text: /UTF-8/ });
  const checked = await upload(Buffer.from(good, 'latin1'), { dryRun: 'true', encoding: 'windows-1252' });
  t.match(checked.text, /Nothing has changed yet.*New items 2/);
  t.equal(checked.valuesOf('import').encoding, 'windows-1252');
  t.strictSame(await prices(), []);
  t.match((await upload(good)).text, /The file is imported/);
  t.strictSame(await prices(), [240, 1100]);

  const found = await owner.open('/console/catalog?q=vert');
  t.match(found.text, /Thé vert T-01 \$2\.40/);
  await found.submit('withdraw');
  t.strictSame(await prices(), [1100]);
});
