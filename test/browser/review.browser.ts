import t from 'tap';
import { ok } from '../support/api.ts';
import { launchBrowser } from '../support/browser.ts';
import {
  arriveFromWebmail,
  axeViolations,
  openOtherSite,
  openPage,
  overflowsSideways,
  phone,
} from '../support/browser-checks.ts';
import { approveByMail, inbox, rejectByMail, reviewLink } from '../support/principal.ts';
import { pens, startWorld } from '../support/world.ts';

t.setTimeout(180_000);
const world = await startWorld(t, { agent: { mandate: { statedPrices: true, dailyLimitMinor: 500_000 } } });
const { agent } = world;
const browser = await launchBrowser(t);

async function ask(request) {
  const { approvalId, approvalUrl } = (await (request.tool ? agent.act(request) : agent.order(request))).body;
  const link = await reviewLink(world, approvalId);
  const status = async () => ok(await agent.get(`/v1/approvals/${approvalId}`)).status;
  return { approvalId, approvalUrl, link, status, mail: (await inbox(world)).at(-1) };
}

const longOrder = () =>
  pens(592, {
    items: Array.from({ length: 592 }, (_, at) => ({
      description: `Spare part ${at}`,
      unitPriceMinor: 100,
      quantity: 1,
    })),
  });

t.test(
  'on a phone with JavaScript off, a principal comes from webmail, mistypes, approves and withdraws',
  async (t) => {
    const { mail, status } = await ask(pens(12));
    const page = await openPage(t, browser, { ...phone, javaScriptEnabled: false });
    await arriveFromWebmail(t, page, mail.html);
    const total = page.getByLabel('Type the total to approve');
    await total.fill('1.20');
    await page.getByRole('button', { name: 'Approve $12.00' }).tap();
    t.equal(await page.getByRole('alert').innerText(), 'That is not the total. It is $12.00.');
    t.equal(await status(), 'pending');
    await total.fill('12');
    await page.getByRole('button', { name: 'Approve $12.00' }).tap();
    await page.getByLabel('Changed your mind?').fill('withdraw');
    t.equal(await status(), 'approved');
    await page.getByRole('button', { name: 'Withdraw approval' }).tap();
    await page.getByText('The approval was withdrawn').waitFor();
    t.equal(await status(), 'cancelled');
  },
);

t.test('by keyboard alone, Enter in the reason field rejects and never approves', async (t) => {
  const { link, status } = await ask(pens(12));
  const page = await openPage(t, browser);
  await page.goto(link);
  const stops = [];
  while (stops.at(-1) !== 'reason' && stops.length < 10) {
    await page.keyboard.press('Tab');
    stops.push(await page.evaluate('document.activeElement.id || document.activeElement.innerText'));
    if (stops.at(-1) === 'confirmation') await page.keyboard.type('12');
  }
  t.strictSame(stops.slice(-3), ['confirmation', 'Approve $12.00', 'reason']);
  await page.keyboard.type('We have enough\n');
  await page.getByText('Rejected by').waitFor();
  t.equal(await status(), 'rejected');
});

t.test('a 592-line order has its total on the first screen and its form one tap away', async (t) => {
  const page = await openPage(t, browser, phone);
  await page.goto((await ask(longOrder())).link);
  async function isOnScreen(locator) {
    const { y, height } = await locator.boundingBox();
    return y >= 0 && y + height <= phone.viewport.height;
  }
  t.ok(await isOnScreen(page.getByRole('heading', { name: '$592.00' })));
  await page.getByText('Show all 592 lines').tap();
  t.ok(await page.getByText('Spare part 591', { exact: true }).isVisible());
  await page.getByRole('link', { name: 'Go to your decision' }).tap();
  t.ok(await isOnScreen(page.getByRole('button', { name: 'Approve $592.00' })));
});

t.test('another site can neither frame the page nor send its form', async (t) => {
  const { link, status } = await ask(pens(12));
  const page = await browser.newPage();
  const fields = '<input name="decision" value="approve"><input name="confirmation" value="12">';
  await openOtherSite(
    t,
    page,
    `<iframe src="${link}"></iframe><form method="post" action="${link}">${fields}<button>Go</button></form>`,
  );
  t.equal(await page.frames()[1].getByText('asks to spend').count(), 0);
  await page.getByRole('button').click();
  await page.getByText('sent from another site').waitFor();
  t.equal(await status(), 'pending');
});

t.test('every state passes axe and fits the screen, in light and dark', async (t) => {
  const unbroken = 'W'.repeat(200);
  const first = pens(12);
  const [replaced, approved, rejected] = [await ask(first), await ask(pens(12)), await ask(pens(12))];
  await approveByMail(world, approved.approvalId);
  await rejectByMail(world, rejected.approvalId, unbroken);
  const pending = await ask(
    pens(13, { reference: first.reference, merchant: unbroken, metadata: { [unbroken]: [{ a: 1 }] } }),
  );
  const action = await ask({ reference: unbroken, tool: 'send', params: { to: [{ [unbroken]: unbroken }] } });
  const links = {
    pending: pending.link,
    action: action.link,
    long: (await ask(longOrder())).link,
    approved: approved.link,
    rejected: rejected.link,
    replaced: replaced.link,
    status: pending.approvalUrl,
    'cut off': pending.link.slice(0, -5),
  };
  for (const look of [
    { ...phone, viewport: { width: 320, height: 640 }, colorScheme: 'dark' },
    { colorScheme: 'light' },
  ]) {
    const page = await openPage(t, browser, look);
    for (const [state, link] of Object.entries(links)) {
      await page.goto(link);
      t.strictSame(await axeViolations(page), [], `${state}, ${look.colorScheme}`);
      t.notOk(await overflowsSideways(page), `${state} fits`);
    }
    const background = await page.evaluate('getComputedStyle(document.body).backgroundColor');
    t.equal(Number(/\d+/.exec(background)[0]) < 128, look.colorScheme === 'dark');
    for (const { mail } of [pending, action]) {
      await openOtherSite(t, page, mail.html);
      t.notOk(await overflowsSideways(page), 'the mail fits');
    }
  }
});
