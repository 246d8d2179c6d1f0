import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import t from 'tap';
import { runCli } from '../support/cli.ts';
import { askFor, buyWithApproval, tamper } from '../support/history.ts';
import { inProcessCli } from '../support/in-process-cli.ts';
import { pens, startWorld } from '../support/world.ts';

async function startWithCli(t) {
  const world = await startWorld(t);
  const at = (name: string) => join(dirname(world.deployment.COUNTERSIGN_DATA_DIR), name);
  return {
    ...world,
    at,
    cli: inProcessCli(world.env),
    bought: await buyWithApproval(world, 25, { reference: 'desk\x1b[2J' }),
  };
}

t.test('decisions lists, filters in major units and names, and shows a checked trail', async (t) => {
  const { cli, agent, bought, admin } = await startWithCli(t);
  await askFor(agent, 10, { reference: 'lamp' });
  t.match(
    await cli.text('decisions'),
    /pending +\$10\.00 +Buyer +order +lamp.*\n.*consumed +\$25\.00 .*desk\\u\{1b\}\[2J +owner/,
  );
  t.strictSame(
    await cli.json('decisions', '--min', '10.01', '--agent', 'buyer', '--approver', 'owner@example.com'),
    (await admin.get('/v1/decisions?status=consumed')).body,
  );
  t.match(await cli.text('decisions', '--limit', '1'), /For more, add --cursor \d+/);
  t.equal(await cli.text('decisions', '--max', '1'), 'No decision matches.');
  t.match(await cli.error('decisions', '--from', 'March'), '--from: Give a date');
  t.match(
    await cli.text('decisions', 'show', bought.approvalId),
    /Signature +valid\nProof +its events are in.*order\.placed/s,
  );
  t.equal(await cli.error('decisions', 'show', 'apr_none'), 'There is no such decision.');
});

t.test('export writes what the API gives, never over a file, and leaves none when it fails', async (t) => {
  const world = await startWithCli(t);
  const { cli, at, admin } = world;
  await cli.text('export', 'orders', '--output', at('orders.csv'));
  t.equal(readFileSync(at('orders.csv'), 'utf8'), `\ufeff${(await admin.get('/v1/orders/export')).text}`);
  await cli.text('export', 'ledger', '--max', '25', '--output', at('ledger.jsonl'));
  t.match(JSON.parse(readFileSync(at('ledger.jsonl'), 'utf8')), { amountMinor: -2500 });
  t.match(await cli.error('export', 'decisions', '--output', at('orders.csv')), 'exists already');

  await tamper(world, 'delete from events where seq = 3');
  t.match(await cli.error('export', 'log', '--output', at('log.jsonl')), 'Event 3 is missing');
  t.notOk(existsSync(at('log.jsonl')));
  t.match(await runCli(['verify', '--live'], world.env), { code: 1, stdout: /1 fault\.\n {2}Event 3 is missing/ });
});

t.test('promise 9, history is provable: verify needs only files, and exits with 1 on a fault', async (t) => {
  const { cli, at, agent } = await startWithCli(t);
  await cli.text('export', 'checkpoint', '--output', at('kept.json'));
  const { checkpoint } = JSON.parse(readFileSync(at('kept.json'), 'utf8'));
  writeFileSync(at('mailed.txt'), checkpoint.replace(/.{70}/g, '$&\r\n'));
  await agent.order(pens(1));
  await cli.text('export', 'log', '--output', at('log.jsonl'));
  await cli.text('export', 'jwks', '--output', at('jwks.json'));
  const offline = inProcessCli({});
  const verify = ['verify', at('log.jsonl'), '--jwks', at('jwks.json')];
  const since = ['--since', at('kept.json'), '--since', at('mailed.txt')];
  t.match(await offline.text(...verify, ...since), /^Verified 13 events\. It extends 2 earlier checkpoints\./);
  t.match(await cli.json('verify', '--live', ...since), { ok: true, accounts: [{ size: 13, faultCount: 0 }] });
  t.match(await offline.error(...verify, '--since', at('jwks.json')), 'is not a checkpoint');
  t.match(await offline.error('verify', at('log.jsonl'), '--jwks', at('kept.json')), 'is not a set of public keys');
  t.match(await offline.error('verify', at('log.jsonl')), '--jwks');

  writeFileSync(at('log.jsonl'), readFileSync(at('log.jsonl'), 'utf8').replace('2500', '250'));
  // With NODE_DEBUG, Node names each CommonJS package that it loads.
  const { code, stdout, stderr } = await runCli([...verify, '--json'], { NODE_DEBUG: 'module' });
  t.match([code, JSON.parse(stdout)], [1, { ok: false, faults: [/was edited/] }]);
  const packages = new Set(stderr.match(/node_modules\/(jsonwebtoken|knex|sqlite3|pg|koa)\//g));
  t.strictSame([...packages], ['node_modules/jsonwebtoken/'], 'no database code is loaded');
});

t.test("the manual's script checks an export without our code", async (t) => {
  const { cli, at, admin, agent } = await startWithCli(t);
  const manual = readFileSync(new URL('../../docs/auditing.md', import.meta.url), 'utf8');
  writeFileSync(at('check.mjs'), /```js\n(.*?)```/s.exec(manual)[1]);
  writeFileSync(at('kept.jwt'), (await admin.get('/v1/audit/checkpoint')).body.checkpoint);
  await cli.text('export', 'checkpoint', '--output', at('kept.json'));
  await agent.order(pens(1, { reference: 'crème 🖊' }));
  for (const part of ['log', 'jwks']) await cli.text('export', part, '--output', at(part));
  const command = [
    '-u',
    'NODE_OPTIONS',
    process.execPath,
    ...['check.mjs', 'log', 'jwks', 'kept.jwt', 'kept.json'].map(at),
  ];
  const check = () => spawnSync('env', command, { encoding: 'utf8' });

  t.match(check(), { status: 0, stdout: '13 events verified' });
  writeFileSync(at('log'), readFileSync(at('log'), 'utf8').replace('crème', 'creme'));
  t.match(check(), { status: 1, stderr: 'the events are not the signed ones' });
});
