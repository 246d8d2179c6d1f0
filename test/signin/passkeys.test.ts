import { hash, verify } from 'node:crypto';
import canonicalize from 'canonicalize';
import t from 'tap';
import { ok } from '../support/api.ts';
import { enrol, enrolmentLink, softPasskey } from '../support/authenticator.ts';
import { openChat } from '../support/chat.ts';
import { everyRow } from '../support/every-row.ts';
import { inProcessCli } from '../support/in-process-cli.ts';
import { inbox, linkIn, reviewLink, signIn, visitor } from '../support/principal.ts';
import { pens, startWorld } from '../support/world.ts';

const world = await startWorld(t);
const { admin, url } = world;

let people = 0;
async function addPrincipal(roles = ['approver']) {
  const person = ok(await admin.post('/v1/people', { email: `person${++people}@example.com`, name: 'Deputy', roles }));
  const agent = await world.addAgent({ principalIds: [person.id] });
  async function ask() {
    const basket = pens(12);
    const { approvalId } = (await agent.order(basket)).body;
    const record = async () => ok(await admin.get(`/v1/decisions/${approvalId}`));
    return {
      link: await reviewLink(world, approvalId, person.email),
      record,
      resume: () => agent.order({ ...basket, approvalId }),
    };
  }
  return { ...person, ask };
}

async function signInWith(passkey, browser = visitor(url)) {
  const credential = passkey.get(await browser.get('/signin'));
  return { credential, ...(await browser.post('/signin/passkey', { credential, next: '/security' })) };
}

t.test('a passkey approves, and the record holds an assertion that an auditor can check', async (t) => {
  const { id, ask } = await addPrincipal();
  const { passkey } = await enrol(world, id);
  const { link, record, resume } = await ask();
  const browser = visitor(url);
  const page = await browser.get(link);
  t.notMatch(page.html, 'name="confirmation"');
  await browser.post(link, { decision: 'approve', credential: passkey.get(page) });
  t.match(await resume(), { status: 201 });

  const { method, assertion, approvalId, amountMinor, currency, digest } = await record();
  t.equal(method, 'passkey');
  const bytes = (name) => Buffer.from(assertion[name], 'base64url');
  const committed = canonicalize({ approvalId, amountMinor, currency, digest, nonce: assertion.nonce });
  t.equal(JSON.parse(bytes('clientDataJSON').toString()).challenge, hash('sha256', committed, 'base64url'));
  const signed = Buffer.concat([bytes('authenticatorData'), hash('sha256', bytes('clientDataJSON'), 'buffer')]);
  t.ok(verify('sha256', signed, passkey.publicKey, bytes('signature')));
  const enrolled = (await world.events()).find(({ type, data }) => type === 'passkey.enrolled' && data.personId === id);
  t.match(enrolled.data, { credentialId: assertion.credentialId, publicKey: assertion.publicKey });
});

t.test(
  "promise 4, what was shown is what runs: only this person's verified assertion for this approval counts",
  async (t) => {
    const { id, ask } = await addPrincipal();
    const { passkey } = await enrol(world, id);
    const { passkey: colleagues } = await enrol(world, (await addPrincipal()).id);
    const [wanted, other] = [await ask(), await ask()];
    const browser = visitor(url);
    const page = await browser.get(wanted.link);
    const genuine = JSON.parse(passkey.get(page));
    const wrong = {
      'for another approval': passkey.get(await browser.get(other.link)),
      'for signing in': passkey.get(await browser.get('/signin')),
      "a colleague's": colleagues.get(page),
      'under a borrowed id': JSON.stringify({
        ...JSON.parse(softPasskey(url).get(page)),
        id: genuine.id,
        rawId: genuine.id,
      }),
      'made on another site': passkey.get(page, { origin: 'http://localhost:1' }),
      'with no person verified': passkey.get(page, { verified: false }),
      'not JSON': '{',
      'of the wrong shape': 'null',
    };
    for (const [what, credential] of Object.entries(wrong)) {
      t.match(
        await browser.post(wanted.link, { decision: 'approve', credential }),
        { status: 403, text: 'Nothing was changed' },
        what,
      );
    }
    t.match(await wanted.record(), { status: 'pending' });
    t.match(
      await browser.post('/signin/passkey', { credential: JSON.stringify(genuine) }),
      { status: 403 },
      'nor does it sign in',
    );
    t.match(await browser.post(wanted.link, { decision: 'approve', credential: JSON.stringify(genuine) }), {
      status: 200,
    });
  },
);

t.test(
  'promise 2, an agent cannot approve: with a passkey enrolled, mail can neither approve, sign in nor enrol',
  async (t) => {
    const { id, email, ask } = await addPrincipal(['owner', 'approver']);
    const { link, record } = await ask();
    const earlier = await signIn(world, email);
    const reader = visitor(url);
    await reader.post('/signin', { email });
    const unused = linkIn((await inbox(world, email)).at(-1));
    const signInCode = unused.split('/').at(-1);
    t.match(await reader.get(`/enrol/${signInCode}`), { status: 404 }, 'a sign-in code is no enrolment code');
    t.notMatch((await earlier.get(`/security/people/${id}`)).html, 'data-options');
    t.match(await earlier.post(`/security/people/${id}`, { purpose: 'enrol' }), { status: 403 });

    await enrol(world, id);
    t.match(await earlier.get('/security'), { path: /^\/signin/ }, 'the session made by mail has ended');
    t.match(await reader.post(unused, { email }), { status: 404 });
    t.match(await reader.post(link, { decision: 'approve', confirmation: '12.00' }), { status: 403 });
    t.match(await record(), { status: 'pending' });

    await reader.post('/signin', { email });
    const mails = await inbox(world, email);
    t.match(mails.slice(-2), [{ subject: 'A passkey was added' }, { text: 'a mailed link cannot sign you in' }]);
    t.equal(linkIn(mails.at(-1)), `${url}/signin`);
    t.notMatch(mails.map(({ text }) => text).join(), '/enrol');
    await reader.post(link, { decision: 'reject', reason: 'Saying no needs no passkey' });
    t.match(await record(), { status: 'rejected' });
  },
);

t.test("promise 2, an agent cannot approve: nor can another owner's mail change who decides", async (t) => {
  await enrol(world, (await addPrincipal()).id);
  const byMail = await signIn(world);
  const page = await byMail.post('/console/people/add', {
    name: 'Agent',
    email: 'agent@example.com',
    roles: 'approver',
  });
  t.match(page, { status: 403, text: 'This account uses passkeys' });
  t.notMatch((await admin.get('/v1/people')).text, 'agent@example.com');
  t.match(await byMail.post('/signout'), { path: '/signin' });
});

t.test('a passkey signs in, and what it signed works once and not for long', async (t) => {
  const { id } = await addPrincipal();
  const { passkey } = await enrol(world, id);
  const { credential, path } = await signInWith(passkey);
  t.equal(path, '/security');
  const browser = visitor(url);
  t.match(await browser.post('/signin/passkey', { credential }), { status: 403 });
  const stale = passkey.get(await browser.get('/signin'));
  world.clock.advance(30 * 60);
  t.match(await browser.post('/signin/passkey', { credential: stale }), { status: 403 });
  ok(await admin.delete(`/v1/people/${id}`));
  t.match(await signInWith(passkey), { status: 403 });
});

t.test('a code is kept nowhere, enrols once, and is not spent by a bad answer', async (t) => {
  const link = await enrolmentLink(world, (await addPrincipal()).id);
  const code = link.split('/').at(-1);
  const browser = visitor(url);
  const page = await browser.get(`/enrol?code=${code.toUpperCase().replaceAll('-', '+')}`);
  const otherPage = await browser.get(await enrolmentLink(world, (await addPrincipal()).id));
  t.notOk(((await everyRow(world)) + world.logLines.join()).includes(code));
  const passkey = softPasskey(url);
  const certified = { fmt: 'packed', statement: [['x5c', [new Uint8Array(1)]]] };
  for (const credential of [
    '',
    passkey.create(otherPage),
    passkey.create(page, { verified: false }),
    passkey.create(page, certified),
  ]) {
    t.match(await browser.post(link, { name: 'Key', credential }), { status: 403 });
  }
  const races = await Promise.all(
    [passkey, softPasskey(url)].map((one) => visitor(url).post(link, { name: 'Key', credential: one.create(page) })),
  );
  t.equal(races.filter(({ path }) => path === '/security').length, 1);
});

t.test('an owner who has just used a passkey gives a recovery code, which replaces the lost one', async (t) => {
  const owner = await enrol(world, (await addPrincipal(['owner', 'approver'])).id);
  const { id } = await addPrincipal();
  const lost = await enrol(world, id);
  const path = `/security/people/${id}`;
  t.match(await lost.browser.get(path), { status: 403 }, 'an approver cannot');
  const page = await owner.browser.get(path);
  const forSomeoneElse = owner.passkey.get(await owner.browser.get(`/security/people/${world.ownerId}`));
  for (const credential of ['', forSomeoneElse, lost.passkey.get(page)]) {
    t.match(await owner.browser.post(path, { purpose: 'recover', credential }), { status: 403 });
  }
  const fields = { purpose: 'recover', credential: owner.passkey.get(page) };
  const link = `/enrol/${/<pre>(.+?)</.exec((await owner.browser.post(path, fields)).html)[1]}`;
  t.match(await owner.browser.post(path, fields), { status: 403 }, 'one use of the passkey gives one code');

  const [browser, fresh] = [visitor(url), softPasskey(url)];
  await browser.post(link, { name: 'New phone', credential: fresh.create(await browser.get(link)) });
  t.match(await lost.browser.get('/security'), { path: /^\/signin/ });
  t.match(await signInWith(lost.passkey), { status: 403 });
  t.match(await signInWith(fresh), { path: '/security' });
});

t.test('a person can remove a spare passkey but not the last, and is told whose mail still approves', async (t) => {
  const { id } = await addPrincipal();
  await world.addAgent({ principalIds: [id, world.ownerId] });
  const old = await enrol(world, id);
  const { browser } = await enrol(world, id);
  await signInWith(old.passkey, old.browser);
  const page = await browser.get('/security');
  t.match(page.text, 'owner can approve too, with no passkey');
  const [first, last] = page.html.match(/\/security\/passkeys\/\w+\/remove/g);
  t.match(await browser.post(first), { path: '/security' });
  t.match(await old.browser.get('/security'), { path: /^\/signin/ });
  t.match(await signInWith(old.passkey), { status: 403 });
  t.match(await browser.post(last), { status: 403, text: 'Add another first' });
});

t.test('the command line signs a person in, enrols a passkey and removes it', async (t) => {
  const { email } = await addPrincipal();
  const cli = inProcessCli(world.env);
  const login = ['login', '--person', email];
  const browser = visitor(url);
  await browser.post(/http\S+/.exec(await cli.text(...login))[0]);
  t.match((await browser.get('/security')).text, 'Link from the command line');

  const link = (await cli.json(...login, '--enrol')).url;
  await browser.post(link, { name: 'Key', credential: softPasskey(url).create(await browser.get(link)) });
  t.match(await cli.error(...login), /has a passkey.*--recover/s);
  t.match((await browser.get((await cli.json(...login, '--recover')).url)).text, 'It replaces all your other passkeys');
  t.match(await cli.text(...login, '--remove-passkeys'), 'Removed 1 passkey.');
  await t.resolves(signIn(world, email));
});

t.test('a passkey that was refused during a turn can approve after it', async (t) => {
  const world = await startWorld(t);
  const { passkey } = await enrol(world, world.ownerId);
  const host = await world.addKey('host');
  const chat = await openChat(world, host);
  const { approvalId, resume } = await chat.propose('send_note');
  const browser = visitor(world.url);
  await signInWith(passkey, browser);
  const path = `/approvals/${approvalId}`;
  const approve = async () =>
    browser.post(path, { decision: 'approve', credential: passkey.get(await browser.get(path)) });
  ok(await host.put(`${chat.path}/turn`, { running: true }));
  t.match(await approve(), { status: 409, text: 'still responding' });
  ok(await host.put(`${chat.path}/turn`, { running: false }));
  await approve();
  t.match(await resume(), { status: 201 });
});
