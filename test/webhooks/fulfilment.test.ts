import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';
import t from 'tap';
import { apiClient, ok } from '../support/api.ts';
import { childEnvironment } from '../support/cli.ts';
import { allowLoopback, startReceiver } from '../support/receiver.ts';
import { pens, startWorld } from '../support/world.ts';

t.test('the fulfilment example pays once, and only for a verified order.placed', async (t) => {
  const world = await startWorld(t, { env: allowLoopback, account: { approvalThresholdMinor: 10_000 } });
  const { admin, agent, work } = world;
  const eavesdropper = await startReceiver(t);
  const { id, secret, nextSeq } = ok(
    await admin.post('/v1/webhooks', { url: eavesdropper.url, types: ['*', 'test.*'] }),
  );
  const path = `/v1/webhooks/${id}`;
  const PAYMENTS_DIR = join(world.services.config.dataDir, '..', 'payments');
  const { key } = await world.addKey('auditor');
  const child = spawn(
    'env',
    ['-u', 'NODE_OPTIONS', process.execPath, '--import', 'tsx', 'docs/examples/fulfilment.ts'],
    {
      env: childEnvironment({
        COUNTERSIGN_URL: world.url,
        COUNTERSIGN_KEY: key,
        WEBHOOK_SECRET: secret,
        PAYMENTS_DIR,
        PORT: '0',
      }),
    },
  );
  t.teardown(() => child.kill());
  const [firstLine] = await once(createInterface(child.stdout), 'line');
  const url = firstLine.replace('Listening at ', '');
  const output = text(child.stdout);

  const order = ok(await agent.order(pens(3, { merchant: 'Example Supply' })));
  const refunded = ok(await agent.order(pens(1)));
  ok(await admin.post(`/v1/orders/${refunded.id}/refunds`, { amountMinor: 100, reference: 'returned' }));
  ok(await (await world.addAgent({ test: true })).order(pens(1)));
  t.match(await agent.order(pens(100)), { code: 'approval_required' });
  await work();

  const { body, headers } = eavesdropper.deliveries.find(({ event }) => event.type === 'order.placed');
  const signed = Object.fromEntries(Object.entries(headers).filter(([name]) => name.startsWith('webhook-')));
  const post = (content, fields) => apiClient(url).post('', content, fields);
  const forged = new Webhook(btoa('another secret')).sign(signed['webhook-id'], new Date(world.clock.now()), body);
  t.match(await post(body, {}), { status: 401 });
  t.match(await post(body, { ...signed, 'webhook-signature': forged }), { status: 401 });
  t.match(await post(body.replace('"totalMinor":300', '"totalMinor":900'), signed), { status: 401 });
  t.strictSame(readdirSync(PAYMENTS_DIR), []);

  ok(await admin.patch(path, { url, nextSeq }));
  await Promise.all([work(), post(body, signed), post(body, signed)]);
  ok(await admin.patch(path, { nextSeq }));
  await work();
  t.match(ok(await admin.get(path)), { status: 'active', nextSeq: (await world.events()).length });
  t.strictSame(readdirSync(PAYMENTS_DIR), [`${order.id}.json`]);
  const payment = JSON.parse(readFileSync(join(PAYMENTS_DIR, `${order.id}.json`), 'utf8'));
  t.match(payment, { amountMinor: 300, currency: 'USD', merchant: 'Example Supply' });
  child.kill();
  t.equal(await output, `Paid ${order.id}\n`);
});
