import { execFile } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import t from 'tap';
import { setupLink } from '../../src/console/setup-link.ts';
import { launchBrowser } from '../support/browser.ts';
import {
  addAuthenticator,
  arriveFromWebmail,
  axeViolations,
  openPage,
  overflowsSideways,
  phone,
} from '../support/browser-checks.ts';
import { startOffice } from '../support/office.ts';
import { inbox } from '../support/principal.ts';
import { startServer } from '../support/server.ts';

t.setTimeout(600_000);
const browser = await launchBrowser(t);

const press = (page, name) => page.getByRole('button', { name, exact: true }).first().click();
const follow = (page, name) => page.getByRole('link', { name }).first().click();
const sees = async (t, page, text) => t.resolves(page.getByText(text).first().waitFor(), String(text));

async function signIn(t, office, email: string, options = {}) {
  const page = await openPage(t, browser, options);
  await page.goto(office.url);
  await page.getByLabel('Email address').fill(email);
  await press(page, 'Mail me a sign-in link');
  await page.waitForLoadState();
  const mail = (await inbox(office, email)).findLast(({ text }) => text.includes('/signin/'));
  await arriveFromWebmail(t, page, mail.html);
  await press(page, 'Sign in');
  await page.waitForURL(/\/console\//);
  return page;
}

async function checkLook(t, page, name: string) {
  for (const colorScheme of ['light', 'dark']) {
    await page.emulateMedia({ colorScheme });
    t.strictSame(await axeViolations(page), [], `${name}, ${colorScheme}`);
  }
  await checkFit(t, page, name);
}

async function checkFit(t, page, name: string) {
  // A table that scrolls inside its card would hide its amounts just as well.
  const hidesColumns = await page.$$eval('.table', (all) => all.some((one) => one.scrollWidth > one.clientWidth + 1));
  t.notOk(hidesColumns || (await overflowsSideways(page)), `${name} fits`);
}

t.test(
  'first run: from the printed link to an order approved with a passkey, using the page’s own curl lines',
  async (t) => {
    const server = await startServer(t, { env: { COUNTERSIGN_SMTP_URL: '' } });
    const page = await openPage(t, browser, phone);
    await page.goto(await setupLink(server.services));
    await checkLook(t, page, 'the form');
    await page.getByLabel('Your name').fill('Office manager');
    await page.getByLabel('Your email address').fill('owner@example.com');
    await page.getByLabel('Name of your company').fill('Field Office');
    await page.getByRole('button', { name: 'Create the account' }).dblclick();
    await sees(t, page, 'Your account is ready');
    await checkLook(t, page, 'the last page');

    const [order, resume] = await page.locator('pre').allTextContents();
    const run = async (line) =>
      JSON.parse((await promisify(execFile)('sh', ['-c', line], { env: { PATH: process.env.PATH } })).stdout);
    const stopped = await run(order);
    t.equal(stopped.code, 'approval_required');

    const [tab] = await Promise.all([page.context().waitForEvent('page'), follow(page, 'Add a passkey')]);
    await addAuthenticator(tab);
    await press(tab, 'Create passkey');
    await tab.waitForURL(/\/security/);
    await tab.goto(server.url);
    await follow(tab, /Marker pen/);
    await press(tab, 'Approve $50.00 with passkey');
    await sees(t, tab, 'The agent may now place this order');
    t.match(await run(resume.replace('APPROVAL_ID', stopped.approvalId)), { totalMinor: 5000, replayed: false });
  },
);

t.test('an approver on a phone, with no JavaScript, rejects one request and withdraws another', async (t) => {
  const office = await startOffice(t, { days: 1 });
  const page = await signIn(t, office, 'approver@example.com', { ...phone, javaScriptEnabled: false });
  const firstIn = (list) => page.getByRole('region', { name: list }).getByRole('link').first().click();
  await firstIn('Waiting for you');
  await page.getByLabel('give a reason').fill('Too many');
  await press(page, 'Reject');
  await follow(page, 'Back to the console');
  await sees(t, page, 'Nothing is waiting for you');
  await firstIn('Approved, not yet used');
  await page.getByLabel('Changed your mind?').fill('withdraw');
  await press(page, 'Withdraw approval');
  await follow(page, 'Back to the console');
  t.equal((await office.agent.order(office.pending)).code, 'approval_rejected');
  t.equal((await office.agent.order(office.unused)).code, 'approval_invalid');

  await press(page, 'Menu');
  t.strictSame(await page.locator('#menu li').allInnerTexts(), ['Inbox', 'Agents']);
  await press(page, 'Sign out');
  await page.goto(office.url + office.pages.inbox);
  t.match(page.url(), '/signin');
});

t.test('an auditor filters, exports and checks a decision', async (t) => {
  const office = await startOffice(t, { days: 1 });
  const page = await signIn(t, office, 'auditor@example.com');
  await page.getByLabel('Status').selectOption('Approved and used');
  await press(page, 'Filter');
  await page.waitForURL(/status=consumed/);
  const [download] = await Promise.all([page.waitForEvent('download'), follow(page, 'Export CSV')]);
  t.strictSame((await readFile(await download.path(), 'utf8')).match(/^apr_\w+/gm), [office.order.approvalId]);
  await page.locator('tbody a').click();
  await sees(t, page, 'Matches its events');
  await follow(page, 'Open the order');
  await sees(t, page, 'Damaged in transit');
  t.equal(await page.locator('main form').count(), 0);
});

t.test('an owner works by keyboard alone', async (t) => {
  const office = await startOffice(t, { days: 1 });
  const page = await signIn(t, office, 'owner@example.com');
  async function tabTo(control) {
    await control.waitFor();
    for (let presses = 0; presses < 80; presses++) {
      if (await control.evaluate((element) => element === document.activeElement)) return;
      await page.keyboard.press('Tab');
    }
    throw new Error(`Tab never reached ${control}`);
  }
  async function enter(role, name) {
    await tabTo(page.getByRole(role, { name, exact: true }).first());
    await page.keyboard.press('Enter');
  }

  await enter('link', 'Wallet');
  await tabTo(page.getByLabel('Amount (USD)'));
  const before = await office.balance();
  await page.keyboard.type('1,250\n');
  await sees(t, page, 'is ambiguous');
  await checkLook(t, page, 'a refused form');
  await page.keyboard.press('End');
  await page.keyboard.type('.00\n');
  await sees(t, page, 'The funds are in the wallet');
  t.equal(await office.balance(), before + 125_000, 'the faulty field had the focus, and kept its text');

  await enter('link', 'Agents');
  await enter('link', 'Supplies buyer');
  await enter('button', 'Replace the key');
  await checkLook(t, page, 'a confirmation');
  await page.keyboard.press('Escape');
  t.equal(await page.getByRole('dialog').count(), 0);
  await enter('button', 'Replace the key');
  await enter('button', 'Replace');
  await sees(t, page, 'Copy it now');
  await checkLook(t, page, 'a new key');
  const key = await page.locator('pre').first().textContent();
  t.equal((await office.api(key).get('/v1/me')).status, 200);

  await enter('link', 'Catalog');
  await enter('link', 'Upload a price list');
  const buffer = Buffer.from('SKU,Name,Price\nMAP-1,Trail map,7.50\n');
  await page.getByLabel('CSV or JSON file').setInputFiles({ name: 'prices.csv', mimeType: 'text/csv', buffer });
  await enter('button', 'Import');
  await sees(t, page, 'The file is imported');
});

t.test('every page passes axe in light and dark, and fits a desk, a tablet and a small phone', async (t) => {
  const office = await startOffice(t, { days: 8 });
  await office.addAgent({ name: 'W'.repeat(200), mandate: { dailyLimitMinor: 99_999_999_999 } });
  const page = await signIn(t, office, 'owner@example.com');
  for (const [name, path] of Object.entries(office.pages)) {
    await page.goto(office.url + path);
    for (const width of [1024, 770, 320]) {
      await page.setViewportSize({ width, height: 800 });
      await (width === 770 ? checkFit : checkLook)(t, page, `${name} at ${width}`);
    }
  }
});
