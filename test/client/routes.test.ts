import { text } from 'node:stream/consumers';
import t from 'tap';
import { Countersign } from '../../src/client/index.ts';
import { allowLoopback, startReceiver } from '../support/receiver.ts';
import { pens, startWorld } from '../support/world.ts';

// For load balancers and code generators, which have no use for a client.
const withoutMethod = ['checkHealth', 'checkReadiness', 'getOpenApi'];

t.test('every route has a client method, and each method works', async (t) => {
  const world = await startWorld(t, { env: allowLoopback });
  const { url, app, ownerId, accountId } = world;
  const answered = new Set<string>();
  const routes = app.routes.toSorted((a, b) => Number(Boolean(a.params)) - Number(Boolean(b.params)));
  async function recordingFetch(address, request) {
    const response = await fetch(address, request);
    const route = routes.find(
      ({ method, path }) =>
        method === request.method.toLowerCase() &&
        new RegExp(`^${path.replace(/:\w+/g, '[^/]+')}$`).test(new URL(address).pathname),
    );
    if (response.ok) answered.add(route.name);
    return response;
  }
  const clientOf = (key: string) => new Countersign({ url, key, fetch: recordingFetch });
  const admin = clientOf(world.admin.key);
  const agent = clientOf(world.agent.key);

  t.test('accounts', async (t) => {
    await admin.account.update({ timeZone: 'Europe/Paris' });
    t.match(await admin.account.get(), { timeZone: 'Europe/Paris' });
    const person = await admin.people.create({ email: 'audit@example.com', name: 'Auditor', roles: ['auditor'] });
    t.match(await admin.people.get(person.id), { name: 'Auditor' });
    await admin.people.remove(person.id);
    t.match(await admin.people.list(), { data: { length: 1 } });
    const key = await admin.keys.create({ role: 'auditor', name: 'Audit' });
    await admin.keys.revoke(key.id);
    t.match(await admin.keys.get(key.id), { revokedAt: String });
    t.match(await admin.keys.list(), { data: { length: 2 } });
    const { id } = await admin.agents.create({ name: 'Second', principalIds: [ownerId] });
    await admin.agents.update(id, { mandate: { dailyLimitMinor: 500 } });
    t.match(await admin.agents.get(id), { mandate: { dailyLimitMinor: 500 } });
    t.match(await admin.agents.list(), { data: { length: 2 } });
    t.strictSame(await clientOf((await admin.agents.rotateKey(id)).key).me(), await admin.agents.budget(id));
  });

  t.test('catalog', async (t) => {
    const items = [{ sku: 'A/4 #1?', name: 'Paper & card', unitPriceMinor: 450 }];
    t.match(await admin.catalog.put(items, { dryRun: true }), { added: 1, dryRun: true });
    t.match(await admin.catalog.put(items), { added: 1 });
    t.match(await admin.catalog.putCsv(new Blob(['Code;Name;Price\nINK;Ink;2,50\n']), { skuColumn: 'Code' }), {
      added: 1,
    });
    t.strictSame((await agent.catalog.list({ q: 'paper & card' })).data, items);
    t.match(await admin.catalog.withdraw('A/4 #1?'), items[0]);
  });

  t.test('orders, the wallet and their audit', async (t) => {
    t.match(await agent.orders.quote(pens(10)), { outcome: 'approval_required' });
    const order = await agent.orders.place(pens(10), { onApprovalRequired: (each) => world.approve(each.approvalId) });
    t.match(await agent.orders.get(order.id), { totalMinor: 1000 });
    t.match(await agent.orders.list(), { data: [{ id: order.id }] });
    t.match(await admin.receipts.verify(await agent.orders.receipt(order.id), { accountId }), { orderId: order.id });
    await admin.orders.refund(order.id, { amountMinor: 300, reference: 'damaged' });
    await admin.wallet.credit({ amountMinor: 700, reference: 'top-up' });
    t.match(await admin.wallet.get(), { balanceMinor: 100_000 });
    t.match(await admin.wallet.entries(), { data: { length: 4 } });

    const { approvalId } = order;
    t.match(await admin.decisions.list({ minAmountMinor: 1000 }), { data: [{ approvalId }] });
    t.match(await admin.decisions.get(approvalId), { events: [{ type: 'approval.requested' }] });
    t.match(await admin.decisions.proof(approvalId), { proofs: [{ leaf: approvalId }] });
    t.match(await admin.audit.events({ correlationId: order.correlationId }), { data: [{ data: { approvalId } }] });
    t.match(await admin.audit.checkpoint(), /^eyJ/);
    t.match(await text(await admin.audit.export()), /\{"checkpoint":.*\n$/);
    t.match(JSON.parse(await text(await admin.decisions.export({ format: 'jsonl' }))), { approvalId });
    t.match(await text(await admin.orders.export()), order.id);
    t.match(await text(await admin.wallet.exportEntries()), 'top-up');
  });

  t.test('failing mail', async (t) => {
    const { approvalId } = await agent.orders.create(pens(10)).catch((error) => error);
    world.smtp.refuse = true;
    await world.work();
    const { data } = await admin.mail.failing();
    t.match(await admin.mail.retry(data[0].id), { id: data[0].id });
    t.match(await agent.approvals.list({ status: 'pending' }), { data: [{ approvalId }] });
    t.match(await agent.approvals.cancel(approvalId), { status: 'cancelled' });
  });

  t.test('tools, actions and conversations', async (t) => {
    await admin.tools.register('crm/ticket', { title: 'Ticket', effect: 'write', risk: 'durable' });
    t.match(await agent.tools.get('crm/ticket'), { alwaysAsk: true });
    t.match(await agent.tools.list(), { data: [{ name: 'crm/ticket' }] });
    await admin.tools.remove('crm/ticket');

    const host = clientOf((await admin.keys.create({ role: 'host', name: 'Chat' })).key);
    const { id } = await host.conversations.create({ agentId: world.agent.id, principalId: ownerId });
    t.match(await agent.conversations.taint(id, 'a web page'), { tainted: true });
    t.match(await host.conversations.setTurn(id, false), { turnRunning: false });
    const call = { reference: 'call', tool: 'crm/ticket', params: {}, conversationId: id };
    const { approvalId } = await agent.actions.request(call).catch((error) => error);
    t.match(await host.conversations.get(id), { pendingApprovals: [{ approvalId }] });
    t.match(await host.conversations.reply(id, { text: 'yes', approvalIds: [approvalId] }), { needsButton: true });
    await host.approvals.decide(approvalId, { decision: 'approve' });
    const goAhead = await agent.actions.request({ ...call, approvalId });
    await agent.actions.reportOutcome(goAhead.id, { status: 'succeeded' });
    t.match(await admin.actions.get(goAhead.id), { outcome: { status: 'succeeded' } });
  });

  t.test('webhooks', async (t) => {
    const { id, secret } = await admin.webhooks.create({ url: (await startReceiver(t)).url, types: ['order.*'] });
    t.not((await admin.webhooks.rotateSecret(id)).secret, secret);
    t.match(await admin.webhooks.retry(id), { id });
    await admin.webhooks.update(id, { paused: true });
    t.match(await admin.webhooks.get(id), { status: 'paused' });
    await admin.webhooks.remove(id);
    t.strictSame((await admin.webhooks.list()).data, []);
  });

  t.test('no route is left', async (t) => {
    const left = routes.filter(({ name }) => !answered.has(name) && !withoutMethod.includes(name));
    t.strictSame(
      left.map(({ method, path }) => `${method} ${path}`),
      [],
    );
  });
});
