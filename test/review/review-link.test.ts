import { readdirSync, readFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import t from 'tap';
import { ok } from '../support/api.ts';
import { openChat } from '../support/chat.ts';
import { everyRow } from '../support/every-row.ts';
import { approveByMail, inbox, linkIn, rejectByMail, reviewLink, signIn, visitor } from '../support/principal.ts';
import { addAccount, pens, startWorld } from '../support/world.ts';

const world = await startWorld(t, { agent: { mandate: { maxPendingApprovals: 100 } } });
const { agent, admin, clock, url } = world;
const browser = visitor(url);

async function ask(basket = pens(12), asker = agent) {
  const { approvalId, approvalUrl } = (await asker.order(basket)).body;
  const read = async () => ok(await admin.get(`/v1/approvals/${approvalId}`));
  return { basket, approvalId, approvalUrl, read, link: await reviewLink(world, approvalId) };
}

t.test('the page shows what is asked, and typing the total lets the order through once', async (t) => {
  const mandate = {
    purpose: 'Restock the office',
    dailyLimitMinor: 5000,
    rollingLimit: { amountMinor: 9000, days: 7 },
  };
  const buyer = await world.addAgent({ mandate });
  ok(await buyer.order(pens(3)));
  const fields = {
    merchant: 'Paper Mill',
    recipient: 'Front desk',
    note: 'For Monday',
    metadata: { costCentre: 'ops' },
  };
  const { basket, approvalId, link, read } = await ask(pens(12, fields), buyer);
  const page = await browser.get(link);
  for (const shown of [
    'Buyer asks to spend $12.00 USD',
    'at or above the $10.00 approval threshold',
    'Marker pen 12 × $1.00 · PEN-1 $12.00',
    `Merchant Paper Mill Recipient Front desk Reference ${basket.reference} Agent's note For Monday`,
    'costCentre "ops"',
    'Restock the office',
    'Expires in 24 hours',
    'Wallet balance $997.00 Left of the daily limit $47.00 Left of the limit for 7 days $87.00',
  ]) {
    t.match(page.text, shown);
  }
  t.notMatch(page.html, '<script');

  const after = await browser.post(link, { decision: 'approve', confirmation: '12,00' });
  t.match(after, { status: 200, text: 'The agent may now place this order' });
  t.notMatch(after.text, 'Wallet balance');
  t.match(await read(), { status: 'approved', method: 'email_link', approver: world.ownerId });
  t.match(
    await browser.post(link, { decision: 'approve', confirmation: '12' }),
    { status: 200 },
    'a second press is calm',
  );
  t.match(await buyer.order({ ...basket, approvalId }), { status: 201 });
  t.match((await browser.get(link)).text, /The order has been placed.*Charged \$12\.00/);
});

t.test(
  'promise 3, only a person decides: a scanner that opens the link and presses each button changes nothing',
  async (t) => {
    const { link, read } = await ask();
    await fetch(link, { method: 'HEAD' });
    await browser.get(`${link}?decision=approve&confirmation=12.00`);
    for (const fields of [
      {},
      { decision: 'approve' },
      { decision: 'approve', confirmation: '' },
      { decision: 'approve', confirmation: 'approve' },
      { decision: 'approve', confirmation: '1200' },
      { decision: 'approve', confirmation: '12.01' },
      { decision: 'reject', reason: '  ' },
      { decision: 'reject', reason: 'a\0b' },
      { confirmation: '12.00' },
    ]) {
      t.match(await browser.post(link, fields), { status: 400, html: 'role="alert"' }, JSON.stringify(fields));
    }
    t.match(await browser.post(link, { decision: 'approve', confirmation: '12' }, { 'sec-fetch-site': 'cross-site' }), {
      status: 403,
    });
    t.match(await browser.post(link, { decision: 'reject', reason: 'x'.repeat(70_000) }), { status: 413 });
    t.match(await read(), { status: 'pending' });

    await browser.post(link, { decision: 'approve', confirmation: '$12' });
    t.match(await browser.post(link, { decision: 'withdraw' }), { status: 400 });
    t.match(await read(), { status: 'approved' }, 'nor can it take a yes back');
  },
);

t.test('promise 2, an agent cannot approve: its URL, id and key open no form and decide nothing', async (t) => {
  const { approvalId, approvalUrl, read, basket } = await ask(pens(12, { merchant: 'Paper Mill' }));
  const withKey = { authorization: `Bearer ${agent.key}` };
  const page = await browser.get(approvalUrl, withKey);
  t.match(page.text, 'Waiting for a decision');
  for (const secret of ['name="decision"', '/review/', 'owner@', 'Paper Mill', basket.reference])
    t.notMatch(page.html, secret);

  const yes = { decision: 'approve', confirmation: '12.00' };
  t.match(await browser.post(approvalUrl, yes, withKey), { status: 403 });
  const id = approvalId.slice('apr_'.length);
  for (const token of [approvalId, id, id + '0'.repeat(32), id + agent.key, id + (await ask()).link.slice(-32)]) {
    t.match(await browser.post(`/review/${token}`, yes, withKey), { status: 404 });
  }
  t.match(await read(), { status: 'pending' });
});

t.test('the token is in no reply, log line, event or table', async (t) => {
  const { link, approvalId, approvalUrl, basket } = await ask();
  const secret = link.slice(-32);
  const yes = new URLSearchParams({ decision: 'approve', confirmation: '12' });
  const replies = [
    await fetch(link),
    await fetch(`${link}/more`),
    await fetch(link, { method: 'POST', body: new URLSearchParams({ decision: 'approve' }) }),
    await fetch(approvalUrl, { method: 'POST' }),
    await fetch(link, { method: 'POST', body: yes, redirect: 'manual' }),
  ];
  t.equal(replies[0].headers.get('referrer-policy'), 'same-origin');
  t.equal(replies[0].headers.get('cache-control'), 'no-store');
  const seen = await Promise.all(replies.map(async (reply) => [...reply.headers] + (await reply.text())));
  seen.push((await agent.order({ ...basket, approvalId })).text, (await admin.get(`/v1/decisions/${approvalId}`)).text);
  await world.work();
  const stored = await everyRow(world);
  t.match(stored, approvalId);
  t.match(world.logLines.join(), '"route":"/review');
  for (const place of [...seen, stored, world.logLines.join()]) t.notOk(place.includes(secret));
});

t.test('a rejection needs a reason, reaches the agent and is final', async (t) => {
  const asker = await world.addAgent();
  const { basket, approvalId, link } = await ask(pens(12), asker);
  t.match((await rejectByMail(world, approvalId, 'We have <b>plenty</b>')).text, 'Reason We have <b>plenty</b>');
  t.match(await asker.order(basket), { code: 'approval_rejected', body: { reason: 'We have <b>plenty</b>' } });
  t.match(await browser.post(link, { decision: 'approve', confirmation: '12' }), {
    status: 409,
    text: 'Nothing was changed',
  });
});

t.test('a yes can be withdrawn until it is used', async (t) => {
  const [unused, used] = [await ask(), await ask()];
  for (const { approvalId } of [unused, used]) await approveByMail(world, approvalId);
  ok(await agent.order({ ...used.basket, approvalId: used.approvalId }));
  const withdraw = { decision: 'withdraw', confirmation: 'Withdraw ' };
  t.match(await browser.post(unused.link, withdraw), { status: 200, text: 'The approval was withdrawn' });
  t.match(await agent.order({ ...unused.basket, approvalId: unused.approvalId }), { code: 'approval_invalid' });
  t.match(await browser.post(used.link, withdraw), { status: 409, text: 'The order has been placed' });
});

t.test('a replaced request leads to the newer one, which shows both totals', async (t) => {
  const old = await ask();
  const newer = await ask(pens(15, { reference: old.basket.reference }));
  const page = await browser.post(old.link, { decision: 'approve', confirmation: '12' });
  t.match(page, { status: 409, text: 'This request was replaced', html: `href="/approvals/${newer.approvalId}"` });
  t.match((await browser.get(newer.link)).text, 'The total was $12.00 and is now $15.00: $3.00 more.');
  ok(await agent.delete(`/v1/approvals/${newer.approvalId}`));
  t.match((await browser.get(newer.link)).text, 'This request was cancelled');
});

t.test('a cut or mangled link says so, shows nothing of the order, and offers a new one', async (t) => {
  const { link, approvalId } = await ask();
  for (const broken of [link.slice(0, -1), link.slice(0, -32), `${link}.`, `${link}%3E`]) {
    const page = await browser.get(broken);
    t.match(page, {
      status: 404,
      text: /This link is incomplete.*Mail me the link again/,
      html: `action="/approvals/${approvalId}"`,
    });
    t.notMatch(page.text, '$12');
  }
  for (const stub of [link.slice(0, -50), '/review/', '/review', '/review/%00', '/review/%E0%A4%A']) {
    t.match(await browser.get(stub), { status: 404, text: 'This link is incomplete' }, stub);
  }
  t.match(await browser.get('/approvals/apr_%00'), { status: 404, text: 'There is no such request' });
});

t.test('the mail-me button sends the same link to the address on file, a few times at most', async (t) => {
  const { link, approvalUrl } = await ask();
  const copies = async () => (await inbox(world)).filter((message) => linkIn(message) === link).length;
  const presses = await Promise.all([1, 2, 3, 4].map(() => browser.post(approvalUrl, { email: 'agent@example.com' })));
  t.strictSame(presses.map(({ status }) => status).sort(), [200, 429, 429, 429]);
  t.equal(await copies(), 2);
  for (const status of [200, 200, 429]) {
    clock.advance(60);
    t.match(await browser.post(approvalUrl), { status });
  }
  t.equal(await copies(), 4);
  t.strictSame(await inbox(world, 'agent@example.com'), []);
});

t.test('links come from the public URL, whatever Host the caller names', async (t) => {
  const { approvalId, link } = await ask();
  const headers = { host: 'elsewhere.example', 'x-forwarded-host': 'elsewhere.example' };
  const page = await new Promise((resolve) =>
    get(`${url}/approvals/${approvalId}`, { method: 'POST', headers }, (reply) => resolve(text(reply))),
  );
  t.notMatch(page, 'elsewhere');
  t.equal(linkIn((await inbox(world)).at(-1)), link);
});

t.test("each principal has their own link, and a removed one's is dead", async (t) => {
  const email = 'deputy@example.com';
  const deputy = ok(await admin.post('/v1/people', { email, name: 'Deputy', roles: ['approver'] }));
  const shared = await world.addAgent({ principalIds: [world.ownerId, deputy.id] });
  const [first, second] = [await ask(pens(12), shared), await ask(pens(12), shared)];
  await approveByMail(world, first.approvalId, email);
  t.match(await first.read(), { approver: deputy.id });
  t.match(await browser.post(first.link, { decision: 'approve', confirmation: '12' }), {
    status: 409,
    text: 'Approved by Deputy',
  });

  const link = await reviewLink(world, second.approvalId, email);
  ok(await admin.delete(`/v1/people/${deputy.id}`));
  const page = await browser.post(link, { decision: 'approve', confirmation: '12' });
  t.match(page, { status: 403, text: 'You no longer decide for this agent' });
  t.notMatch(page.text, '$12');
  t.match(await second.read(), { status: 'pending' });
});

t.test('a signed-in principal reviews at the approval URL, and nobody else does', async (t) => {
  const { approvalUrl, read } = await ask();
  const yes = { decision: 'approve', confirmation: '12' };
  ok(await admin.post('/v1/people', { email: 'other@example.com', name: 'Other', roles: ['owner', 'approver'] }));
  await addAccount(world, { account: { email: 'foreign@example.com' } });
  for (const email of ['other@example.com', 'foreign@example.com']) {
    const page = await (await signIn(world, email)).post(approvalUrl, yes);
    t.match(page, { status: 403, text: 'Waiting for a decision' });
    t.notMatch(page.text, '$12');
  }
  const principal = await signIn(world);
  t.match((await principal.get(approvalUrl)).text, 'Buyer asks to spend $12.00');
  t.match(await principal.post(approvalUrl, { ...yes, csrf: 'forged' }), { status: 403 });
  t.match(await read(), { status: 'pending' });
  await principal.post(approvalUrl, yes);
  t.match(await read(), { status: 'approved', method: 'console' });
});

t.test('a long order keeps every line, leads with the dearest, and marks stated prices', async (t) => {
  const items = Array.from({ length: 592 }, (_, at) => ({
    description: `Part ${at}`,
    unitPriceMinor: at === 400 ? 90_000 : 100,
    quantity: 1,
  }));
  const stater = await world.addAgent({ mandate: { statedPrices: true } });
  const { link } = await ask(pens(1, { items, taxMinor: 50, expectedTotalMinor: 149_150 }), stater);
  const [folded, all] = (await browser.get(link)).text.split('Show all 592 lines');
  t.match(folded, 'The largest 10 of 592 lines Item Amount Part 400 1 × $900.00 · Stated price');
  t.match(folded, '582 other lines $582.00 Tax, as the agent states it $0.50 Total $1,491.50');
  t.match(folded, 'Approval alone will not be enough Wallet balance:');
  t.equal(all.match(/Part \d+/g).length, 592);
});

t.test("an action's parameters are shown whole and as text, and it takes the word approve", async (t) => {
  ok(
    await admin.put('/v1/tools/delete_leads', {
      title: 'Delete leads',
      effect: 'delete',
      risk: 'durable',
      countPath: '/ids',
    }),
  );
  const params = { ids: [1, '1'], '<i>': '</code><button>Approve</button>', deep: { note: 'a\u202eb\nTotal' } };
  const { approvalId } = (await agent.act({ reference: 'purge', tool: 'delete_leads', params })).body;
  const link = await reviewLink(world, approvalId);
  const page = await browser.get(link);
  t.match(page.text, 'asks to run Delete leads');
  t.match(page.text, 'Risk High (changes stored data) Can be undone No Affects 2 items');
  t.match(page.text, 'ids [1,"1"] <i> "</code><button>Approve</button>" deep note "a\\u{202e}b\\nTotal"');
  t.equal(page.html.match(/<button/g).length, 2);
  t.match(await browser.post(link, { decision: 'approve', confirmation: 'yes' }), { status: 400 });
  t.match((await approveByMail(world, approvalId)).text, 'may now run this action');
});

t.test("a chat's approval mails nothing, and the console waits for the assistant's turn too", async (t) => {
  const host = await world.addKey('host');
  const chat = await openChat({ ...world, agent: await world.addAgent() }, host);
  const { approvalId, resume } = await chat.propose('send_note');
  const path = `/approvals/${approvalId}`;
  t.match(await browser.post(path), { status: 403, text: 'in the chat where it was made' });
  await t.rejects(reviewLink(world, approvalId));

  const principal = await signIn(world);
  const yes = { decision: 'approve', confirmation: 'approve' };
  ok(await host.put(`${chat.path}/turn`, { running: true }));
  t.match(await principal.post(path, yes), { status: 409, text: 'still responding' });
  ok(await host.put(`${chat.path}/turn`, { running: false }));
  await principal.post(path, yes);
  t.match(await resume(), { status: 201 });
});

t.test('an expired request says so before any sweep, and cannot be approved or mailed again', async (t) => {
  const { link, approvalUrl, read } = await ask();
  clock.set((await read()).expiresAt);
  t.match(await browser.get(link), { status: 200, text: 'This request has expired Nobody decided in time' });
  t.match(await browser.post(link, { decision: 'approve', confirmation: '12' }), { status: 410 });
  t.match(await browser.post(approvalUrl), { status: 410, text: 'No mail was sent' });
  t.match(await read(), { status: 'expired', decision: null });
});

t.test('with no mail server the link is in a file, and the record says so', async (t) => {
  const local = await startWorld(t, { env: { COUNTERSIGN_SMTP_URL: '' } });
  const { approvalId } = (await local.agent.order(pens(12))).body;
  await local.work();
  const folder = join(local.services.config.dataDir, 'mail');
  const [, link] = /href="([^"]+)"/.exec(readFileSync(join(folder, readdirSync(folder)[0]), 'utf8'));
  await visitor(local.url).post(link, { decision: 'approve', confirmation: '12' });
  t.match(ok(await local.agent.get(`/v1/approvals/${approvalId}`)), { status: 'approved', method: 'local_mail' });
});
