import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import t from 'tap';
import { launchBrowser } from '../support/browser.ts';
import { childEnvironment } from '../support/cli.ts';
import { startWorld } from '../support/world.ts';

t.test('the example chat finishes its turn with only what was approved', async (t) => {
  const { url, admin, events } = await startWorld(t);
  const example = spawn(process.execPath, ['--import', 'tsx', 'docs/examples/chat/main.ts'], {
    env: childEnvironment({ COUNTERSIGN_URL: url, COUNTERSIGN_ADMIN_KEY: admin.key }),
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  t.teardown(() => example.kill());
  const printed = createInterface(example.stdout);
  const [greeting] = await once(printed, 'line');
  const ran = [];
  printed.on('line', (line) => ran.push(line));

  const page = await (await launchBrowser(t)).newPage();
  await page.goto(greeting.replace('Open ', ''));
  const card = (name) => page.getByRole('region', { name });
  async function send(text) {
    await page.getByLabel('Message').fill(text);
    await page.getByRole('button', { name: 'Send' }).click();
  }
  async function press(name, button) {
    await card(name).getByRole('button', { name: button }).click();
    await card(name).waitFor({ state: 'detached' });
  }

  await send('Get us ready for the spring sale');
  await card('Delete contacts').waitFor();
  t.strictSame(await page.locator('section h2').allTextContents(), [
    'Open a support request',
    'Launch a campaign',
    'Delete contacts',
  ]);
  t.match(await card('Launch a campaign').textContent(), '$250.00');
  t.match(await card('Delete contacts').textContent(), /3 items[\s\S]*Can be undone: no[\s\S]*c-518/);
  if (process.env.SCREENSHOTS) await page.screenshot({ path: `${process.env.SCREENSHOTS}/chat.png`, fullPage: true });

  await send('yes');
  await page.getByText('Please use the buttons').waitFor();
  t.strictSame(ran, [], 'a plain yes does not cover spending or deleting');
  await press('Delete contacts', 'Cancel');
  await press('Launch a campaign', 'Approve');
  await send('sounds good');

  const ending = page.getByText('Opened the support request.');
  t.match(await ending.textContent(), /Launched the campaign\.\nSkipped “Delete contacts”: A person said no/);
  t.strictSame(ran.sort(), ['ran launch_campaign', 'ran open_support_request']);
  t.equal((await events()).filter((event) => event.type === 'action.succeeded').length, 2);
});
