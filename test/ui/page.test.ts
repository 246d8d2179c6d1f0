import { hash } from 'node:crypto';
import t from 'tap';
import { formatTime, timeLeft } from '../../src/ui/time.tsx';
import { visitor } from '../support/principal.ts';
import { startWorld } from '../support/world.ts';

const world = await startWorld(t);
const browser = visitor(world.url);

t.test('a page allows its own styles and script, and nothing else', async (t) => {
  const { html, headers } = await browser.get('/signin');
  const hashes = (tag) =>
    [...html.matchAll(new RegExp(`<${tag}[^>]*>(.*?)</${tag}>`, 'gs'))]
      .map(([, source]) => `'sha256-${hash('sha256', source, 'base64')}'`)
      .join(' ');
  t.strictSame(headers.get('content-security-policy').split('; '), [
    "default-src 'none'",
    `style-src ${hashes('style')}`,
    `script-src ${hashes('script')}`,
    'img-src data:',
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ]);
});

t.test('a body that is no form gets a page that says so', async (t) => {
  const reply = await world.api().post('/signin', { email: 'owner@example.com' });
  t.match(reply, { status: 400, text: '<p>The body is not a form.</p>' });
});

t.test('a failure is a page with a code to quote, and no detail', async (t) => {
  const { db } = world.services;
  await db.transaction((session) => session.run('alter table one_time_codes rename to moved_away'));
  const page = await browser.get('/signin/abcd');
  t.ok(page.status >= 500);
  t.match(page.html, `<pre>${page.headers.get('x-correlation-id')}</pre>`);
  t.notMatch(page.html, 'one_time_codes');
});

t.test("times are in the account's zone, and time left is never overstated", async (t) => {
  t.match(formatTime('2027-07-01T02:30:00.000Z', 'America/New_York'), /^Jun 30, 2027, 10:30\sPM EDT$/);
  const left = (seconds) => timeLeft(new Date(0).toISOString(), new Date(seconds * 1000).toISOString());
  t.strictSame([59, 60, 7199, 7200, 172_799, 172_800].map(left), [
    'under a minute',
    '1 minute',
    '119 minutes',
    '2 hours',
    '47 hours',
    '2 days',
  ]);
});
