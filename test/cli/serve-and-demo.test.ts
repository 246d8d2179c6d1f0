import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import t from 'tap';
import { apiClient } from '../support/api.ts';
import { runCli, spawnCli } from '../support/cli.ts';
import { emptyDeployment } from '../support/database.ts';
import { inProcessCli } from '../support/in-process-cli.ts';

t.test('a newcomer is given a link, told of mail, and can stop the server cleanly', async (t) => {
  const env = { ...(await emptyDeployment(t)), PORT: '0' };
  const child = spawnCli(['serve'], env);
  t.teardown(() => child.kill());
  const [stdout, closed] = [text(child.stdout), once(child, 'close')];
  const said = createInterface(child.stderr)[Symbol.asyncIterator]();
  async function nextLink(pattern) {
    for (let line = await said.next(); !line.done; line = await said.next()) {
      if (pattern.test(line.value)) return new URL(line.value.trim());
    }
    throw new Error(`The server never printed ${pattern}`);
  }

  const setup = await nextLink(/\/setup\//);
  t.equal((await fetch(setup)).status, 200);

  const cli = inProcessCli(env);
  await cli.text('init', '--name', 'Office', '--email', 'owner@example.com', '--currency', 'USD', '--threshold', '5');
  await cli.text('catalog', 'import', '--sample');
  const agent = apiClient(setup.origin, (await cli.json('agents', 'create', 'Buyer')).key);
  const order = { reference: 'kit', currency: 'USD', expectedTotalMinor: 809, items: [{ sku: 'KIT-1', quantity: 1 }] };
  t.match(await agent.post('/v1/orders', order), { code: 'approval_required' });
  t.match(readFileSync(await nextLink(/file:\/\//), 'utf8'), `${setup.origin}/review/`);

  child.kill('SIGTERM');
  t.strictSame(await closed, [0, null]);
  const log = (await stdout)
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  t.match(log[0], { msg: 'listening', port: Number(setup.port), url: setup.origin });
  t.match(log.at(-1), { msg: 'stopped' });
  t.notMatch(await stdout, setup.pathname, 'the set-up link is not in the log');
});

t.test('a port that is taken is a clear error', async (t) => {
  const taken = createServer().listen(0, '127.0.0.1');
  await once(taken, 'listening');
  t.teardown(() => taken.close());
  const env = { ...(await emptyDeployment(t)), PORT: String((taken.address() as any).port) };
  t.match(await runCli(['serve'], env), { code: 1, stderr: /^countersign: Port \d+ on 127.0.0.1 is in use.*PORT/ });
});

t.test('without a terminal the demo plays the principal, and leaves nothing behind', async (t) => {
  const folder = t.testdir({ temporary: {} });
  const env = { TMPDIR: `${folder}/temporary`, COUNTERSIGN_DATA_DIR: `${folder}/real` };
  const { code, stdout, stderr } = await runCli(['demo', '--json'], env);
  t.equal(code, 0, stderr);
  t.match(stderr, /Placed at once.*403 approval_required.*Placed as.*409 approval_consumed.*holds \$632\.82/s);
  t.match(JSON.parse(stdout), { status: 'consumed', decision: 'approved', amountMinor: 35_100, method: 'local_mail' });
  t.notMatch(readdirSync(env.TMPDIR).join(), 'countersign');
  t.notOk(existsSync(env.COUNTERSIGN_DATA_DIR));
});
