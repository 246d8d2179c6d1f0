import { join } from 'node:path';
import t from 'tap';
import { ok } from '../support/api.ts';
import { inProcessCli } from '../support/in-process-cli.ts';
import { startServer } from '../support/server.ts';

// One story, told beside a running server.
const server = await startServer(t);
const cli = inProcessCli(server.env);
const init = ['init', '--name', 'Field Office', '--email', 'owner@example.com', '--currency', 'usd'];
const kits = (quantity, reference) => ({
  reference,
  currency: 'USD',
  expectedTotalMinor: quantity * 809,
  items: [{ sku: 'KIT-1', quantity }],
});
let admin;

t.test('init names the option at fault, then makes an account', async (t) => {
  t.match(await cli.error('wallet'), /no account yet/);
  t.match(await cli.error(...init), /^--threshold: /);
  t.match(await cli.error(...init, '--threshold', '1,000'), /^--threshold: "1,000" is ambiguous/);
  t.match(await cli.error(...init, '--threshold-minor', '10.00'), /^--threshold-minor: /);
  t.match(await cli.error(...init, '--threshold', '1', '--time-zone', 'Mars'), /^--time-zone: /);
  t.match(await cli.error(...init, '--threshold', '1', '--currency', 'XXX'), /^--currency: /);

  const created = await cli.json(...init, '--threshold-minor', '1000');
  t.strictSame(Object.keys(created), ['accountId', 'ownerId', 'adminKey']);
  admin = server.api(created.adminKey);
  t.match(await cli.text('account'), /Threshold +\$10\.00/);
});

t.test('account', async (t) => {
  t.match(await cli.error('account', 'set'), /something to change/);
  t.match(await cli.error('account', 'set', '--order-ttl', '24'), /^--order-ttl: /);
  t.match(await cli.text('account', 'set', '--threshold', '$20', '--order-ttl', '36h'), /Order approvals last +36h/);
  t.match(ok(await admin.get('/v1/account')), { approvalThresholdMinor: 2000, orderApprovalTtlSeconds: 129_600 });
});

t.test('catalog', async (t) => {
  const folder = t.testdir({ 'bad.csv': 'SKU,Name,Cost\nA1,Pen,0.125\n' });
  const importBad = ['catalog', 'import', join(folder, 'bad.csv')];
  t.match(await cli.error(...importBad), /^Nothing was imported.\n {2}--price-column: No price column/);
  t.match(await cli.error(...importBad, '--price-column', 'cost'), /row 2, column C \(Cost\): .*too many decimals/);
  t.match(
    await cli.text('catalog', 'import', 'fixtures/price-lists/shopify.csv', '--dry-run'),
    /^3 added.*: 4, 6\..*dry run/s,
  );
  t.equal(await cli.text('catalog', 'list'), 'The catalog is empty.');

  t.match(await cli.json('catalog', 'import', '--sample'), { added: 12 });
  t.match(await cli.json('catalog', 'import', 'fixtures/catalog.json'), { unchanged: 12 });
  t.equal(await cli.text('catalog', 'search', 'FIELD', 'kit'), 'SKU    NAME       PRICE\nKIT-1  Field kit  $8.09');
  t.match(await cli.text('catalog', 'list', '--limit', '2'), /For more, add --cursor \w+$/);
  t.match(await cli.text('catalog', 'withdraw', 'PEN-1'), /^Withdrew PEN-1/);
});

t.test("others' text cannot drive the terminal", async (t) => {
  const name = 'Ink\x1b[2J\x9b2J\n\u202eforged';
  for (const output of [
    await cli.text('catalog', 'set', 'INK', name, '2,4'),
    await cli.text('catalog', 'search', 'forged'),
    await cli.text('catalog', 'search', 'forged', '--json'),
    await cli.error('keys', 'revoke', name),
  ]) {
    t.notOk(
      ['\x1b', '\x9b', '\u202e', '\nforged'].some((raw) => output.includes(raw)),
      output,
    );
  }
  t.strictSame((await cli.json('catalog', 'search', 'forged')).data, [{ sku: 'INK', name, unitPriceMinor: 240 }]);
});

t.test('an agent from creation to a new key, with its wallet', async (t) => {
  t.match(await cli.text('wallet', 'add', '1,000.50', '--reference', 'opening'), /holds \$1,000\.50/);
  t.match(await cli.text('wallet', 'add', '1000.5', '--reference', 'opening'), /nothing changed/);
  t.match(await cli.error('wallet', 'add', '0', '--reference', 'none'), /^<amount>: /);

  const agent = server.api((await cli.json('agents', 'create', 'Buyer', '--daily-limit', '100')).key);
  const order = ok(await agent.post('/v1/orders', kits(2, 'first')));
  t.match(await cli.text('agents', 'show'), /Today +\$100\.00 +\$16\.18 +\$83\.82/);
  await cli.text('wallet', 'refund', order.id, '8.09', '--reference', 'broken');
  t.match(await cli.text('wallet', 'ledger'), /refund +\$8\.09 +\$992\.41.*debit +-\$16\.18.*credit/s);
  t.strictSame(await cli.json('wallet'), ok(await admin.get('/v1/wallet')));

  await cli.text('agents', 'suspend', 'buyer');
  t.match(await agent.post('/v1/orders', kits(1, 'second')), { code: 'agent_suspended' });
  t.match(await cli.text('agents'), /Buyer +suspended +\$20\.00 +\$100\.00/);
  await cli.text('agents', 'resume');
  const { key } = await cli.json('agents', 'rotate-key');
  t.match(await agent.post('/v1/orders', kits(1, 'second')), { status: 401 });
  t.match(await server.api(key).post('/v1/orders', kits(1, 'second')), { status: 201 });
});

t.test('every part of a mandate can be set and lifted', async (t) => {
  const set = (flags) => ['agents', 'set', ...flags.split(/\s+/)];
  const changed = await cli.json(
    ...set(`--purpose Stock --threshold 15 --per-order-limit 200 --rolling-limit 2000/30 --unattended-limit 50
      --merchant A,Ltd --merchant B --recipient Depot --allowed-ip 192.0.2.0/24,::1 --stated-prices --max-pending 0
      --max-per-hour none --scope orders,write:confirm`),
  );
  t.hasStrict(changed, { thresholdMinor: 1500, scopes: ['orders', 'write:confirm'] });
  const mandate = {
    purpose: 'Stock',
    perOrderLimitMinor: 20_000,
    dailyLimitMinor: 10_000,
    rollingLimit: { amountMinor: 200_000, days: 30 },
    unattendedLimitMinor: 5000,
    merchants: ['A,Ltd', 'B'],
    recipients: ['Depot'],
    allowedIps: ['192.0.2.0/24', '::1'],
    statedPrices: true,
    maxPendingApprovals: 0,
    maxApprovalsPerHour: null,
  };
  t.strictSame(changed.mandate, mandate);
  const lifted = await cli.json(
    ...set('--threshold none --daily-limit none --merchant any --unattended-limit default'),
  );
  t.strictSame(lifted.mandate, { ...mandate, dailyLimitMinor: null, merchants: null, unattendedLimitMinor: 20_000 });

  for (const flags of [
    '--allowed-ip nowhere',
    '--rolling-limit 2000',
    '--rolling-limit 1/0',
    '--daily-limit €5',
    '--scope all',
  ]) {
    t.match(await cli.error(...set(flags)), new RegExp(`^${flags.split(' ')[0]}: `));
  }
});

t.test('people, and naming one once there are several', async (t) => {
  const manager = await cli.json('people', 'add', 'manager@example.com', '--name', 'Office manager');
  t.match(await cli.error('people', 'add', 'Manager@example.com', '--name', 'Twin'), /^<email>: /);
  t.match(await cli.text('people'), /Office manager +manager@example.com +approver/);
  t.match(await cli.error('agents', 'create', 'Second'), /More than one approver.*--principal/);
  const second = await cli.json('agents', 'create', 'Second', '--principal', 'office manager', '--test');
  t.match(second, { principalIds: [manager.id], test: true });
  t.match(await cli.error('agents', 'suspend'), /More than one agent/);
  t.match(await cli.text('people', 'remove', 'manager@example.com'), /Second now has no principal/);
  t.match(await cli.error('people', 'remove', 'owner@example.com'), /last owner/);
});

t.test('keys', async (t) => {
  t.match(await cli.error('keys', 'create', 'Audit', '--role', 'agent'), /^--role: /);
  const [key] = /cs_auditor_\w+/.exec(await cli.text('keys', 'create', 'Audit', '--role', 'auditor'));
  t.match(await server.api(key).get('/v1/wallet'), { status: 200 });
  t.notMatch(await cli.text('keys'), key);
  await cli.text('keys', 'revoke', 'Audit');
  t.match(await server.api(key).get('/v1/wallet'), { status: 401 });
});

t.test('tools keep the settings that are not given', async (t) => {
  const launch = ['tools', 'set', 'launch', '--effect', 'write', '--risk', 'spend'];
  t.match(await cli.error(...launch), /^--amount-path: /);
  t.match(await cli.json(...launch, '--amount-path', '/budget'), { alwaysAsk: true, reversible: false });
  await cli.text('tools', 'set', 'launch', '--reversible', '--no-always-ask', '--ttl', '5m');
  const tool = { amountPath: '/budget', reversible: true, alwaysAsk: false, ttlSeconds: 300 };
  t.hasStrict(ok(await admin.get('/v1/tools/launch')), tool);
  t.match(await cli.text('tools'), /launch +launch +write +spend +yes +When a rule applies/);
  await cli.text('tools', 'remove', 'launch');
  t.match(await cli.error('tools', 'show', 'launch'), /no such tool/);
});

t.test('with a second account, each command must name one', async (t) => {
  const welcome = await cli.text(...init, '--name', 'Tokyo', '--currency', 'JPY', '--threshold', '¥5,000');
  t.match(welcome, /¥5,000 or more.*agents create Buyer --account acc_/s);
  t.match(await cli.error('wallet'), /More than one account.*--account.*Field Office.*Tokyo/s);
  t.equal(await cli.text('wallet', '--account', 'tokyo'), 'The wallet holds ¥0.');
  t.match(await cli.error('agents', 'show', 'Buyer', '--account', 'tokyo'), /no agent/);
  t.match(await cli.text('account', 'list'), /Tokyo +JPY +¥5,000/);
});
