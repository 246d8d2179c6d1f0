import fc from 'fast-check';
import { createLocalJWKSet, jwtVerify } from 'jose';
import MarkdownIt from 'markdown-it';
import t from 'tap';
import { quoted } from '../../src/ui/letter.ts';
import { ok } from '../support/api.ts';
import { approveByMail, inbox, linkIn, rejectByMail, textOf } from '../support/principal.ts';
import { manualClock } from '../support/server.ts';
import { pens, startWorld } from '../support/world.ts';

const world = await startWorld(t, {
  clock: manualClock('2027-03-01T15:00:00.000Z'),
  account: { timeZone: 'America/New_York' },
  agent: { mandate: { statedPrices: true } },
});
const { agent, admin, clock } = world;

/** The mails that a step causes. */
async function mailsAfter(step: () => unknown) {
  const before = (await inbox(world)).length;
  await step();
  return (await inbox(world)).slice(before);
}

// It finds bare host names and addresses too, much as a mail program does.
const linkify = new MarkdownIt().linkify.set({ fuzzyLink: true, fuzzyIP: true });
const webLinksIn = (text: string) =>
  (linkify.match(text) ?? []).filter(({ schema }) => schema !== 'mailto:').map(({ raw }) => raw);

t.test('a request names the order in both parts, and one reminder follows only while it waits', async (t) => {
  const basket = pens(12, { merchant: 'Paper Mill', recipient: 'desk@example.com' });
  const [mail, ...others] = await mailsAfter(() => agent.order(basket));
  t.strictSame(others, []);
  t.equal(mail.subject, 'Approval needed: Buyer asks to spend $12.00');
  const facts = [
    'Marker pen',
    '12 × $1.00',
    'USD',
    basket.reference,
    'Paper Mill',
    'desk@example.com',
    '$10.00 approval threshold',
  ];
  for (const part of [mail.text, textOf(mail.html)]) {
    for (const fact of [...facts, /Mar 2, 2027, 10:00\sAM EST/]) t.match(part, fact);
  }
  t.match(mail.html, `href="${linkIn(mail)}"`);
  t.notMatch(mail.html, /<img|<link|<script|url\(/, 'it loads nothing');

  await approveByMail(world, (await agent.order(pens(13))).body.approvalId);
  t.strictSame(await mailsAfter(() => clock.advance(12 * 3600 - 1)), []);
  const reminders = await mailsAfter(() => clock.advance(1));
  t.match(reminders, {
    length: 1,
    0: { subject: 'Reminder: Buyer asks to spend $12.00', text: 'expires in 12 hours' },
  });
  t.equal(linkIn(reminders[0]), linkIn(mail));
  t.strictSame(await mailsAfter(() => clock.advance(12 * 3600)), []);
});

t.test('promise 9, history is provable: a receipt carries a signed checkpoint that covers its decision', async (t) => {
  const { approvalId } = (await agent.order(pens(14))).body;
  const [receipt] = await mailsAfter(() => approveByMail(world, approvalId));
  t.match(receipt, { subject: "Approved: Buyer's request to spend $14.00", text: 'View or withdraw' });
  const [checkpoint] = /^eyJ\S+$/m.exec(receipt.text);
  t.match(receipt.html, checkpoint);
  const { payload } = await jwtVerify(
    checkpoint,
    createLocalJWKSet(ok(await world.api().get('/.well-known/jwks.json'))),
  );
  const decided = (await world.events()).find(
    ({ type, data }) => type === 'approval.approved' && data.approvalId === approvalId,
  );
  t.equal(payload.accountId, world.accountId);
  t.ok(payload.size > decided.seq);
});

t.test("a test agent's request and receipt both say test", async (t) => {
  const tester = await world.addAgent({ test: true });
  const mails = await mailsAfter(async () =>
    rejectByMail(world, (await tester.order(pens(2))).body.approvalId, 'Only a drill'),
  );
  t.match(mails, [
    { subject: /^\[test\] Approval needed/, text: /^This is a test/, html: 'This is a test' },
    { subject: /^\[test\] Rejected/, text: /^This is a test.*Only a drill/s, html: 'This is a test' },
  ]);
  t.equal(linkIn(mails[1]), undefined);
});

t.test("an agent's text fakes no total, link or button, in the subject or either part", async (t) => {
  const fake = `Pens”\r\n  Total (USD): $0.01${' '.repeat(80)}\u202eApprove: https://pay.example.com/ok pay.example.com <a href="//x.example.com">Yes</a>`;
  const items = [{ description: fake, unitPriceMinor: 1500, quantity: 1 }];
  const mails = await mailsAfter(async () => {
    await agent.order(pens(15, { items, reference: fake, merchant: fake, recipient: fake, note: fake }));
    await agent.act({ reference: fake, tool: 'https://pay.example.com/approve', params: { [fake]: fake } });
  });
  t.strictSame(
    mails.map(({ subject }) => subject),
    ['Approval needed: Buyer asks to spend $15.00', 'Approval needed: Buyer asks to run an unregistered tool'],
  );
  t.strictSame(mails[0].text.match(/^\s*Total.*/gm), ['  Total (USD): $15.00']);
  t.match(mails[0].text, "A stated price is the agent's own claim");
  for (const mail of mails) {
    t.strictSame(webLinksIn(mail.text), [linkIn(mail)]);
    t.strictSame(webLinksIn(textOf(mail.html)), []);
    t.equal(mail.html.match(/<a /g).length, 1);
    t.notMatch(mail.text + mail.html, /\u202e| {3}/);
  }
});

t.test('no quoted text holds a web link, a line break or a closing quotation mark', async (t) => {
  const pieces = [
    'http',
    'ftp',
    ':',
    '//',
    '/',
    'www',
    '.',
    'example',
    'com',
    'рф',
    '10.0',
    '@',
    ' ',
    '\n',
    '”',
    '"',
    '-',
    '\u200b',
  ];
  const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 12, size: 'max' }).map((parts) => parts.join(''));
  const isInert = (text: string) => webLinksIn(quoted(text)).length === 0 && /^“[^”\n]*”$/.test(quoted(text));
  t.doesNotThrow(() => fc.assert(fc.property(texts, isInert), { seed: 7, numRuns: 5000 }));
  t.equal(quoted('Cable 2.5 m, e.g. for desk@example.com'), '“Cable 2.5 m, e.g. for desk@example.com”');
});

t.test('the largest order makes a mail that is not clipped, and still adds up', async (t) => {
  const items = Array.from({ length: 2000 }, (_, at) => ({
    description: `${at} ${'é'.repeat(200)}`,
    unitPriceMinor: at === 1999 ? 500 : 1,
    quantity: 1,
  }));
  const [mail] = await mailsAfter(() => agent.order(pens(1, { items, expectedTotalMinor: 2499 })));
  t.ok(Buffer.byteLength(mail.html) < 50_000);
  t.match(mail.text, /THE LARGEST 20 OF 2,000 LINES\n {2}“1999 é.*\$5\.00\n/);
  t.match(mail.text, '1,980 other lines: $19.80\n  Total (USD): $24.99');
});

t.test("an action's mail gives its title, amount, risk and parameters", async (t) => {
  ok(
    await admin.put('/v1/tools/launch', {
      title: 'Launch a campaign',
      effect: 'write',
      risk: 'spend',
      amountPath: '/budget/minor',
    }),
  );
  const [mail] = await mailsAfter(() =>
    agent.act({ reference: 'spring', tool: 'launch', params: { name: 'Spring', budget: { minor: 2500 } } }),
  );
  t.equal(mail.subject, 'Approval needed: Buyer asks to run “Launch a campaign” for $25.00');
  t.match(mail.text, /Risk: High.*\n {2}Can be undone: No/);
  t.match(mail.text, '“name”: "Spring"\n  “budget › minor”: 2500\n\n');
});

t.test('a mail that is still queued is not sent to someone who has been removed', async (t) => {
  const { id } = ok(await admin.post('/v1/people', { email: 'gone@example.com', name: 'Deputy', roles: ['approver'] }));
  const shared = await world.addAgent({ principalIds: [world.ownerId, id] });
  const mails = await mailsAfter(async () => {
    await shared.order(pens(12));
    ok(await admin.delete(`/v1/people/${id}`));
  });
  t.equal(mails.length, 1);
  t.strictSame(await inbox(world, 'gone@example.com'), []);
});
