import t from 'tap';
import { ok } from '../support/api.ts';
import { enrolmentLink } from '../support/authenticator.ts';
import { launchBrowser } from '../support/browser.ts';
import {
  addAuthenticator,
  arriveFromWebmail,
  axeViolations,
  openPage,
  overflowsSideways,
  phone,
} from '../support/browser-checks.ts';
import { inbox, reviewLink } from '../support/principal.ts';
import { pens, startWorld } from '../support/world.ts';

t.setTimeout(180_000);
const world = await startWorld(t);
const { agent, url } = world;
const browser = await launchBrowser(t);

const press = (page, name: string) => page.getByRole('button', { name }).first().click();
const record = async (approvalId: string) => ok(await agent.get(`/v1/approvals/${approvalId}`));

async function expectPage(t, page, heading: string) {
  await page.getByRole('heading', { name: heading }).first().waitFor();
  await page.waitForLoadState();
  t.strictSame(await axeViolations(page), [], heading);
  t.notOk(await overflowsSideways(page), `${heading} fits`);
}

t.test(
  'from an approval URL, a principal signs in by mail and lands on it; the cookie survives a click from another site',
  async (t) => {
    const { approvalId, approvalUrl } = (await agent.order(pens(12))).body;
    const page = await openPage(t, browser, phone);
    await page.goto(approvalUrl);
    await page.getByRole('link', { name: 'Sign in to decide' }).click();
    await expectPage(t, page, 'Sign in');
    await page.getByLabel('Email address').fill('owner@example.com');
    await page.keyboard.press('Enter');
    await expectPage(t, page, 'Check your mail');
    await arriveFromWebmail(t, page, (await inbox(world)).at(-1).html);
    await expectPage(t, page, 'Sign in to Field Office');
    await press(page, 'Sign in');
    await page.waitForURL(approvalUrl);

    await arriveFromWebmail(t, page, `<a href="${approvalUrl}">Your agent is waiting</a>`);
    await page.getByLabel('Type the total to approve').fill('12');
    await page.keyboard.press('Enter');
    await page.getByText('Approved by').waitFor();
    t.match(await record(approvalId), { status: 'approved', method: 'console' });
  },
);

t.test('a passkey is added, approves from the mailed link, signs in, and gives a code that replaces it', async (t) => {
  const page = await openPage(t, browser, { ...phone, colorScheme: 'dark' });
  const authenticator = await addAuthenticator(page);
  await page.goto(`${url}/enrol`);
  await expectPage(t, page, 'Add a passkey');
  await page.getByLabel('Code').fill((await enrolmentLink(world)).split('/').at(-1));
  await press(page, 'Continue');
  await page.getByLabel('Name it').fill('Work phone');
  await expectPage(t, page, 'Add a passkey');
  await press(page, 'Create passkey');
  await expectPage(t, page, 'Your security');
  await press(page, 'Sign out');
  await page.waitForURL('**/signin');

  const { approvalId } = (await agent.order(pens(12))).body;
  await arriveFromWebmail(t, page, (await inbox(world)).at(-1).html);
  await expectPage(t, page, 'Your decision');
  await authenticator.setVerified(false);
  await press(page, 'with passkey');
  await page.getByText('No passkey was used').waitFor();
  t.match(await record(approvalId), { status: 'pending' });
  await authenticator.setVerified(true);
  await press(page, 'with passkey');
  await page.getByText('Approved by').waitFor();
  t.match(await record(approvalId), { status: 'approved', method: 'passkey' });

  await page.goto(`${url}/security`);
  await press(page, 'Sign in with a passkey');
  await page.getByRole('link', { name: 'Add or replace a passkey' }).click();
  await expectPage(t, page, 'Passkey code');
  await page.getByLabel('Replacing a lost passkey').check();
  await press(page, 'Confirm with your passkey');
  await expectPage(t, page, 'One-time code');
  await page.getByRole('link', { name: 'Use it on this device' }).click();
  await page.getByLabel('Name it').fill('New phone');
  await press(page, 'Create passkey');
  await page.waitForURL('**/security');
  const listed = await page.getByLabel('Your passkeys').innerText();
  t.match(listed, 'New phone');
  t.notMatch(listed, 'Work phone');
});

t.test('with a passkey enrolled and JavaScript off, the page says what is needed and approves nothing', async (t) => {
  const { approvalId } = (await agent.order(pens(12))).body;
  const page = await openPage(t, browser, { javaScriptEnabled: false });
  await page.goto(await reviewLink(world, approvalId));
  await press(page, 'with passkey');
  await page.getByText('works only with JavaScript on').waitFor();
  t.match(await record(approvalId), { status: 'pending' });
});
