import t from 'tap';
import { consoleRouter } from '../../src/console/router.ts';
import { ok } from '../support/api.ts';
import { signInToConsole } from '../support/console.ts';
import { startOffice } from '../support/office.ts';
import { addAccount, pens } from '../support/world.ts';

const office = await startOffice(t, { days: 1 });
const { pages, url } = office;
const owner = await signInToConsole(office, 'owner@example.com');
const approver = await signInToConsole(office, 'approver@example.com');
const auditor = await signInToConsole(office, 'auditor@example.com');

const exports = ['decisions', 'orders', 'ledger', 'log'].map((name) => `/console/exports/${name}`);
const paths = (...names) => names.map((name) => pages[name]);
const readable = paths('decisions', 'decision', 'tool-call', 'orders', 'order', 'wallet', 'agents', 'agent');
const everyPath = [...Object.values(pages), ...exports];

// Every form that any page offers an owner, filled in as the page fills it.
const forms = [];
for (const path of Object.values(pages)) forms.push(...(await owner.open(path)).forms);
forms.push({ action: `${pages.agent}/resume`, fields: {} });
forms.push({ action: `${pages.webhooks}/resume`, fields: { target: office.webhook.id } });
const history = async () => (await office.events()).length;

t.test('these tests know every page and form that the console serves', async (t) => {
  const { stack } = consoleRouter(office.services);
  const tried = { GET: everyPath, POST: forms.map(({ action }) => action) };
  const isForm = (path) => stack.some((layer) => layer.path === path && layer.methods.includes('POST'));
  for (const layer of stack.filter(({ path }) => /^\/console\/[^*]+$/.test(String(path)))) {
    const candidates = tried[isForm(layer.path) ? 'POST' : 'GET'];
    t.ok(
      candidates.some((path) => layer.match(path.split('?')[0])),
      String(layer.path),
    );
  }
});

t.test('each role opens its own pages and no others, and is shown no link or form that it cannot use', async (t) => {
  const allowed = [
    [owner, everyPath],
    [auditor, [...readable, ...paths('catalog', 'tools'), ...exports]],
    [approver, paths('inbox', 'agents', 'agent')],
  ];
  for (const [person, own] of allowed) {
    const links = new Set<string>();
    for (const path of everyPath) {
      const page = await person.open(path);
      t.equal(page.status, own.includes(path) ? 200 : 403, `${person.email} ${path}`);
      if (person !== owner) t.strictSame(page.forms, []);
      for (const link of page.links) if (link.startsWith('/console/')) links.add(link);
    }
    for (const link of links) t.equal((await person.open(link)).status, 200, `${person.email} follows ${link}`);
  }
  t.equal((await approver.open(`/console/agents/${office.assistant.id}`)).status, 404);
  t.notMatch((await approver.open(pages.agents)).text, 'Marketing assistant');
});

t.test('each role lands somewhere that it may be', async (t) => {
  t.match(await approver.open('/'), { status: 200, path: pages.inbox });
  t.match(await auditor.open('/'), { status: 200, path: pages.decisions });
  t.match(await owner.open('/console/nothing/here'), { status: 404, text: /Back to the console/ });
});

t.test('no form works for an approver, an auditor, a stranger, a key or another site', async (t) => {
  const before = await history();
  const auditorsToken = /name="csrf" value="(\w+)"/.exec((await auditor.open('/console')).html)[1];
  const stranger = (path, init = {}) =>
    fetch(url + path, { redirect: 'manual', headers: { authorization: `Bearer ${office.admin.key}` }, ...init });
  for (const { action, fields } of forms) {
    t.equal((await approver.send(action, fields)).status, 403, action);
    t.equal((await auditor.send(action, fields)).status, 403);
    t.equal((await owner.send(action, { ...fields, csrf: '' })).status, 403);
    t.equal((await owner.send(action, { ...fields, csrf: auditorsToken })).status, 403);
    t.equal((await owner.send(action, fields, { 'sec-fetch-site': 'cross-site' })).status, 403);
    const reply = await stranger(action, { method: 'POST', body: new URLSearchParams(fields) });
    t.match(reply.headers.get('location'), /^\/signin/);
    t.equal((await owner.open(action)).status, 200, 'a GET only leads back to the page');
  }
  for (const path of everyPath) t.match((await stranger(path)).headers.get('location'), /^\/signin/, path);
  t.equal(await history(), before);
});

t.test('promise 10, accounts are sealed: another owner sees and changes nothing of this account', async (t) => {
  const elsewhere = await addAccount(office, { account: { name: 'Elsewhere', email: 'other@example.com' } });
  const other = await signInToConsole(office, 'other@example.com');
  const before = await history();
  const ours = /Supplies buyer|Team lead|PO-20|Launch a campaign|Survey tape|127\.0\.0\.1|spring-launch/;
  const filtered = ['orders', 'decisions', 'exports/orders'].map(
    (list) => `/console/${list}?agentId=${office.agent.id}`,
  );
  for (const path of [...everyPath, ...filtered]) {
    const page = await other.open(path);
    t.equal(page.status, /\/(agt|apr|ord)_|name=/.test(path) ? 404 : 200, path);
    t.notMatch(page.html, ours);
  }
  const namesOurs = ({ action, fields }) => /(agt|ord|key|per|whk|mail)_\w{33}/.test(action + fields.target);
  for (const { action, fields } of forms.filter(namesOurs)) {
    t.equal((await other.send(action, { ...fields, amountMinor: '1' })).status, 404, action);
  }
  t.equal(await history(), before);
  t.equal(await elsewhere.balance(), 100_000);
});

t.test('what users wrote stays text on every page', async (t) => {
  const text = (tag) => `"'></textarea><i id=${tag}>\u202e`;
  const account = { name: text('account'), ownerName: text('owner'), email: 'text@example.com' };
  const mandate = { purpose: text('purpose'), merchants: [text('merchant')], statedPrices: true };
  const world = await addAccount(office, { account, agent: { name: text('agent'), mandate } });
  const { admin, agent } = world;
  ok(await admin.put('/v1/catalog', { items: [{ sku: text('sku'), name: text('item'), unitPriceMinor: 1 }] }));
  ok(await admin.put('/v1/tools/t', { title: text('tool'), effect: 'write', risk: 'none' }));
  const items = [{ description: text('line'), unitPriceMinor: 1000, quantity: 1 }];
  const basket = pens(10, { items, reference: text('reference'), merchant: text('merchant'), note: text('note') });
  const { approvalId } = (await agent.order(basket)).body;
  await world.approve(approvalId, { reason: text('reason') });
  const order = ok(await agent.order({ ...basket, approvalId }));
  ok(await admin.post(`/v1/orders/${order.id}/refunds`, { amountMinor: 1, reference: text('refund') }));
  const call = (await agent.act({ reference: 'call', tool: 't', params: { [text('key')]: text('value') } })).body;

  const person = await signInToConsole(office, account.email);
  const own = [`agents/${agent.id}`, `agents/${agent.id}/edit`, `orders/${order.id}`, 'tools/edit?name=t'];
  own.push(`decisions/${approvalId}`, `decisions/${call.approvalId}`);
  own.push(`catalog?q=${encodeURIComponent(text('query'))}`, `wallet?done=${encodeURIComponent(text('done'))}`);
  const lists = Object.values(pages).filter((path) => !/_/.test(path));
  for (const path of [...lists, ...own.map((rest) => `/console/${rest}`)]) {
    const page = await person.open(path);
    t.match(page, { status: 200, text: /<i id=account>\\u\{202e\}/ }, path);
    t.notMatch(page.html, /<i id=/);
    const outsideFields = page.html.replace(/ value="[^"]*"|<textarea.*?<\/textarea>/gs, '');
    t.notMatch(outsideFields, /\u202e/, 'a direction override is spelt out');
  }
});

t.test('an address or a field that makes no sense gets a page that says so', async (t) => {
  const queries = ['cursor=x', 'cursor=%00', 'agentId=%00', 'done=constructor', 'from=soon', 'status=odd&__proto__=1'];
  for (const path of [pages.decisions, pages.orders, pages.catalog, pages.wallet, pages.mail, '/console/agents/%00']) {
    for (const query of queries) {
      t.match(await owner.open(`${path}?${query}`), { status: /^(200|400)$/, html: /^<!doctype html>/ }, path + query);
    }
  }
  const before = await history();
  for (const { action, fields } of forms.filter(({ fields }) => Object.keys(fields).length > 0)) {
    const spoilt = Object.fromEntries(Object.keys(fields).map((name) => [name, 'x\0']));
    t.match(await owner.send(action, spoilt), { status: /^4/, html: /^<!doctype html>/ }, action);
  }
  t.equal(await history(), before);
});
