import t from 'tap';
import { newOrigin } from '../../src/kernel/origin.ts';
import { endAllSessions } from '../../src/signin/sessions.ts';
import { ok } from '../support/api.ts';
import { enrolmentLink } from '../support/authenticator.ts';
import { everyRow } from '../support/every-row.ts';
import { inbox, linkIn, signIn, visitor } from '../support/principal.ts';
import { addAccount, startWorld } from '../support/world.ts';

const world = await startWorld(t);
const { admin, clock, url } = world;

let people = 0;
async function addPerson(roles = ['approver']) {
  return ok(await admin.post('/v1/people', { email: `person${++people}@example.com`, name: 'Deputy', roles }));
}

async function askForLink(email: string, fields = {}, browser = visitor(url)) {
  await browser.post('/signin', { email, next: '/security', ...fields });
  return linkIn((await inbox(world, email.toLowerCase())).at(-1));
}

const isSignedIn = async (browser) => (await browser.get('/security')).path === '/security';

t.test('a mailed link survives a scanner, signs in once, and leaves no secret behind', async (t) => {
  const { email } = await addPerson();
  const browser = visitor(url);
  t.match(await browser.get('/security'), { path: '/signin?next=%2Fsecurity' });
  const link = await askForLink(email.toUpperCase(), {}, browser);

  const scanner = visitor(url);
  t.notMatch((await scanner.get(link)).html, new RegExp(email, 'i'));
  for (const fields of [{}, { email: 'test@example.com' }]) t.match(await scanner.post(link, fields), { status: 400 });
  t.notOk(await isSignedIn(scanner));

  t.match((await browser.get(link)).html, `value="${email.toUpperCase()}"`, 'the browser that asked need not type');
  const stored = await everyRow(world);
  const races = await Promise.all([browser.post(link, { email }), browser.post(link, { email })]);
  t.strictSame(races.map(({ status }) => status).sort(), [200, 404]);
  t.ok(await isSignedIn(browser));

  const cookie = browser.cookies.get('countersign_session');
  const code = link.split('/').at(-1);
  const kept = stored + (await everyRow(world)) + world.logLines.join();
  for (const secret of [code, code.replaceAll('-', ''), cookie, Buffer.from(cookie, 'base64url').toString()])
    t.notOk(kept.includes(secret));
});

t.test('a known address gets the same reply as any other, and cannot be flooded', async (t) => {
  const { email } = await addPerson();
  const events = (await world.events()).length;
  const pages = await Promise.all(
    [email, email, email, email, 'nobody@example.com'].map((one) => visitor(url).post('/signin', { email: one })),
  );
  t.equal(new Set(pages.map(({ status, html }) => status + html)).size, 1);
  t.equal((await inbox(world, email)).length, 3);
  t.strictSame(await inbox(world, 'nobody@example.com'), []);
  t.equal((await world.events()).length, events);
  t.match(await visitor(url).post('/signin', { email: 'no\0address' }), {
    status: 400,
    text: 'Give an address such as',
  });
});

t.test('promise 10, accounts are sealed: an address in two accounts gets a link for each', async (t) => {
  const { email } = await addPerson();
  const other = await addAccount(world, { account: { name: 'Harbour Office', email } });
  await askForLink(email);
  const mails = await inbox(world, email);
  t.strictSame(mails.map(({ subject }) => subject).sort(), [
    'Sign in to Field Office on Countersign',
    'Sign in to Harbour Office on Countersign',
  ]);
  const browser = visitor(url);
  await browser.post(linkIn(mails.find(({ subject }) => subject.includes('Harbour'))), { email });
  t.match(await browser.get(`/security/people/${other.ownerId}`), { status: 200 });
  t.match(await browser.get(`/security/people/${world.ownerId}`), { status: 404 });
  t.match(await browser.post(`/security/people/${world.ownerId}/signout`), { status: 404 });
});

t.test('signing in never leads to another site, and another site cannot sign a browser in', async (t) => {
  for (const next of ['//elsewhere.example', '/\\elsewhere.example', 'https://elsewhere.example/console']) {
    const { email } = await addPerson();
    const link = await askForLink(email, { next });
    const send = (headers?) =>
      fetch(link, { method: 'POST', body: new URLSearchParams({ email }), redirect: 'manual', headers });
    t.equal((await send({ 'sec-fetch-site': 'cross-site' })).status, 403);
    const { headers } = await send();
    t.equal(headers.get('location'), '/console');
    t.match(headers.get('set-cookie'), /; HttpOnly; SameSite=Lax$/);
  }
});

t.test('behind TLS the cookie is secure and bound to the host', async (t) => {
  const secure = await startWorld(t, { env: { COUNTERSIGN_PUBLIC_URL: 'https://approvals.example.com' } });
  const [email, browser] = ['owner@example.com', visitor(secure.url)];
  const asked = await browser.post('/signin', { email, next: '/security' });
  t.match(asked.headers.get('set-cookie'), /^__Host-.*; Secure$/);
  const link = new URL(linkIn((await inbox(secure)).at(-1)));
  t.equal(link.origin, 'https://approvals.example.com');
  t.match(await browser.post(link.pathname, { email }), { path: '/security' });
  t.ok(browser.cookies.has('__Host-countersign_session'));
});

t.test('a session ends by sign-out, from another browser, by an owner, or on removal', async (t) => {
  const { id, email } = await addPerson();
  const [first, second] = [await signIn(world, email), await signIn(world, email)];
  t.match(await first.post('/signout', { csrf: '' }), { status: 403 });
  const [, endOther] = /action="(\/security\/sessions\/[^"]+)"/.exec((await first.get('/security')).html);
  const owner = await signIn(world);
  await owner.post(endOther);
  t.ok(await isSignedIn(second), "a session's id is no use to anyone else");
  await first.post(endOther);
  t.notOk(await isSignedIn(second));

  const copy = visitor(url);
  copy.cookies.set('countersign_session', first.cookies.get('countersign_session'));
  await first.post('/signout');
  t.notOk(await isSignedIn(copy), 'a copy of the cookie is dead too');

  const third = await signIn(world, email);
  t.match(await third.post(`/security/people/${world.ownerId}/signout`), { status: 403, text: 'needs the owner role' });
  await owner.post(`/security/people/${id}/signout`);
  t.notOk(await isSignedIn(third));

  const fourth = await signIn(world, email);
  const link = await askForLink(email);
  ok(await admin.delete(`/v1/people/${id}`));
  t.notOk(await isSignedIn(fourth));
  t.match(await visitor(url).post(link, { email }), { status: 404 });
});

t.test('a link lasts 15 minutes and a session 12 hours', async (t) => {
  const { email } = await addPerson();
  const browser = await signIn(world, email);
  const link = await askForLink(email);
  clock.advance(15 * 60);
  t.match(await visitor(url).post(link, { email }), { status: 404, text: /has expired.*Mail me a sign-in link/ });
  t.ok(await isSignedIn(browser));
  clock.advance(12 * 3600 - 15 * 60);
  t.notOk(await isSignedIn(browser));
});

t.test("ending an account's sessions voids its unused links and codes too", async (t) => {
  const { email } = await addPerson();
  const browser = await signIn(world, email);
  const links = [await askForLink(email), await enrolmentLink(world)];
  await world.services.writer.run(newOrigin(world.accountId, 'cli'), endAllSessions);
  t.notOk(await isSignedIn(browser));
  for (const link of links) t.match(await browser.get(link), { status: 404 });
});

t.test('signing out everywhere also ends a link that has not been used', async (t) => {
  const { email } = await addPerson();
  const browser = await signIn(world, email);
  const link = await askForLink(email);
  await browser.post('/security/signout');
  t.match(await visitor(url).post(link, { email }), { status: 404 });
});
