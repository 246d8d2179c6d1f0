import t from 'tap';
import { accounts } from '../../src/accounts/store.ts';
import { setupLink } from '../../src/console/setup-link.ts';
import { consoleVisitor } from '../support/console.ts';
import { startServer } from '../support/server.ts';
import { addAccount } from '../support/world.ts';

const answers = { ownerName: 'Office manager', email: 'owner@example.com', name: 'Field Office' };

async function openSetup(server) {
  const path = new URL(await setupLink(server.services)).pathname;
  const visitor = consoleVisitor(server);
  return { path, visitor, form: await visitor.open(path) };
}

/** The requests that the page's two curl lines make. */
function curlCalls(server, page) {
  const lines = page.text.matchAll(/curl '(\S+)' .*?Bearer (\w+)'.*?-d '(.*?)'/g);
  return [...lines].map(([, url, key, body]) => (approvalId = '') => {
    return server.api(key).post(url.replace(server.url, ''), body.replace('APPROVAL_ID', approvalId));
  });
}

for (const choices of [
  {},
  { prices: 'stated', currency: 'KWD', approvalThresholdMinor: '12.5' },
  { currency: 'JPY', approvalThresholdMinor: '0' },
]) {
  t.test(`one form leads to a first approved order: ${JSON.stringify(choices)}`, async (t) => {
    const server = await startServer(t);
    const { visitor, form, path } = await openSetup(server);
    t.match(await visitor.open('/'), { status: 200, text: /Open the set-up link/ });
    const ready = await form.submit('', { ...answers, ...choices });
    t.match(ready, { status: 201, text: /"mcpServers"/ });
    t.notMatch(ready.text, /Mail is written to a folder/);

    const [order, resume] = curlCalls(server, ready);
    const stopped = await order();
    t.equal(stopped.code, 'approval_required');
    const { approvalId, approval } = stopped.body;
    const inbox = await visitor.open('/');
    t.ok(inbox.links.includes(`/approvals/${approvalId}`), 'the owner is signed in, and the request waits');
    const confirmation = /\d[\d,.]*\d/.exec(approval.summary)[0];
    await visitor.send(`/approvals/${approvalId}`, { decision: 'approve', confirmation });
    t.match(await resume(approvalId), { status: 201, body: { approvalId } });

    t.equal((await visitor.open(ready.links.find((link) => link.includes('/enrol/')))).status, 200);
    t.equal((await server.api(/cs_admin_\w+/.exec(ready.text)[0]).get('/v1/account')).body.name, 'Field Office');
    t.equal(await setupLink(server.services), undefined);
    t.match(await form.submit('', answers), { status: 410, text: /already set up/ });
    t.notMatch(server.logLines.join(), path.split('-').at(-1), 'the log never holds the token');
  });
}

t.test('racing submits on two nodes make one account', async (t) => {
  const first = await startServer(t);
  const second = await startServer(t, { deployment: first.deployment });
  const forms = await Promise.all([first, second, first, second].map(openSetup));
  const replies = await Promise.all(forms.map(({ form }, at) => form.submit('', { ...answers, name: `Team ${at}` })));
  t.strictSame(replies.map(({ status }) => status).sort(), [201, 410, 410, 410]);
  const winner = replies.findIndex(({ status }) => status === 201);
  t.strictSame(
    (await first.services.db.rows(accounts)).map(({ name }) => name),
    [`Team ${winner}`],
  );
});

t.test('a faulty form keeps what was typed, and a link that is altered, late or overtaken makes nothing', async (t) => {
  const server = await startServer(t);
  const { visitor, form, path } = await openSetup(server);
  const refused = await form.submit('', { ...answers, email: 'nobody', openingBalanceMinor: '1,250', currency: 'EUR' });
  t.match(refused, { status: 400, text: /Invalid email.*ambiguous/ });
  t.match(refused.valuesOf(''), { name: 'Field Office', openingBalanceMinor: '1,250', currency: 'EUR' });

  const later = path.replace(/setup\/\w+/, 'setup/zzzzzz');
  for (const wrong of [later, path.slice(0, -1), '/setup/-']) {
    t.equal((await visitor.send(wrong, { ...form.valuesOf(''), ...answers })).status, 404);
  }
  server.clock.advance(30 * 60);
  t.match(await form.submit('', answers), { status: 404, text: /starting Countersign again prints a new one/ });
  t.strictSame(await server.services.db.rows(accounts), []);

  const fresh = await openSetup(server);
  await addAccount(server);
  t.equal((await fresh.form.submit('', answers)).status, 410);
});

t.test('the last page says where mail goes without SMTP, and when the wallet is too small', async (t) => {
  const server = await startServer(t, { env: { COUNTERSIGN_SMTP_URL: '' } });
  const ready = await (await openSetup(server)).form.submit('', { ...answers, openingBalanceMinor: '' });
  t.match(ready.text, `${server.services.config.dataDir}/mail`);
  t.match(ready.text, /Add funds first/);
});
