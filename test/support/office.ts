import { sampleCatalog } from '../../src/catalog/sample-catalog.ts';
import { ok } from './api.ts';
import { allowLoopback, startReceiver } from './receiver.ts';
import { manualClock } from './server.ts';
import { startWorld } from './world.ts';

const items = sampleCatalog();
const everyday = items.filter(({ unitPriceMinor }) => unitPriceMinor >= 400 && unitPriceMinor <= 3500);
const daySeconds = 86_400;

/** An account with some weeks behind it, and something to show on every page of the console. */
export async function startOffice(t, { days = 30 } = {}) {
  const world = await startWorld(t, {
    clock: manualClock('2027-03-01T09:12:00.000Z'),
    env: allowLoopback,
    balanceMinor: 1_500_000,
    account: { ownerName: 'Office manager', approvalThresholdMinor: 15_000, timeZone: 'Europe/London' },
    agent: {
      name: 'Supplies buyer',
      mandate: {
        purpose: 'Keeps the field teams stocked with kit and stationery.',
        perOrderLimitMinor: 100_000,
        dailyLimitMinor: 150_000,
        rollingLimit: { amountMinor: 1_000_000, days: 30 },
        unattendedLimitMinor: 50_000,
        merchants: ['Example Outfitters', 'Example Stationery'],
      },
    },
  });
  const { admin, agent, clock } = world;
  const addPerson = async (name, email, role) => ok(await admin.post('/v1/people', { name, email, roles: [role] }));
  const approver = await addPerson('Team lead', 'approver@example.com', 'approver');
  await addPerson('Internal auditor', 'auditor@example.com', 'auditor');
  ok(await admin.patch(`/v1/agents/${agent.id}`, { principalIds: [world.ownerId, approver.id] }));
  ok(await admin.put('/v1/catalog', { items }));
  const assistant = await world.addAgent({ name: 'Marketing assistant', mandate: { dailyLimitMinor: 200_000 } });
  await world.addAgent({ name: 'Staging buyer', test: true });
  const tools = {
    search_contacts: { title: 'Search contacts', effect: 'read', risk: 'none' },
    launch_campaign: { title: 'Launch a campaign', effect: 'write', risk: 'spend', amountPath: '/budgetMinor' },
    delete_contacts: { title: 'Delete contacts', effect: 'delete', risk: 'durable', countPath: '/ids' },
  };
  for (const [name, tool] of Object.entries(tools)) ok(await admin.put(`/v1/tools/${name}`, tool));

  let count = 0;
  function basket(aboutMinor: number) {
    const [main, extra] = [everyday[(++count * 5) % everyday.length], items[1]];
    const quantity = Math.max(1, Math.floor(aboutMinor / main.unitPriceMinor));
    const extras = count % 3 === 0 ? [{ sku: extra.sku, quantity: 4 }] : [];
    return {
      reference: `PO-${2040 + count}`,
      currency: 'USD',
      merchant: 'Example Outfitters',
      expectedTotalMinor: quantity * main.unitPriceMinor + extras.length * 4 * extra.unitPriceMinor,
      items: [{ sku: main.sku, quantity }, ...extras],
    };
  }
  async function ask(aboutMinor: number) {
    const order = basket(aboutMinor);
    const reply = await agent.order(order);
    return { ...order, approvalId: (reply.code === 'approval_required' ? reply.body : ok(reply)).approvalId };
  }
  async function buy(aboutMinor: number) {
    const first = await ask(aboutMinor);
    clock.advance(1140);
    if (!first.approvalId) return;
    await world.approve(first.approvalId);
    clock.advance(60);
    return ok(await agent.order(first));
  }
  for (let day = days - 1; day > 0; day--) {
    clock.advance(daySeconds - 2000);
    if (day % 7 === 5 || day % 7 === 6) continue;
    await buy(3000 + ((day * 3700) % 9000));
    await buy(day % 3 === 1 ? 26_000 + ((day * 7900) % 40_000) : 6000);
  }

  clock.advance(daySeconds);
  const receiver = await startReceiver(t);
  receiver.answer = (response) => response.writeHead(503).end();
  const webhook = ok(await admin.post('/v1/webhooks', { url: receiver.url, types: ['order.placed'] }));
  await buy(9000);
  const order = await buy(42_000);
  ok(await admin.post(`/v1/orders/${order.id}/refunds`, { amountMinor: 2490, reference: 'Damaged in transit' }));
  await world.work();
  const pending = await ask(36_000);
  const unused = await ask(21_000);
  await world.approve(unused.approvalId);
  const rejected = await ask(55_000);
  await world.reject(rejected.approvalId, { reason: 'We have enough in the store room.' });
  world.smtp.refuse = true;
  const params = { name: 'Spring newsletter', audience: 'customers', budgetMinor: 45_000 };
  const call = (await assistant.act({ reference: 'spring-launch', tool: 'launch_campaign', params })).body;
  await world.work();
  world.smtp.refuse = false;

  const pages = {
    inbox: '/console/inbox',
    decisions: '/console/decisions',
    decision: `/console/decisions/${order.approvalId}`,
    'tool-call': `/console/decisions/${call.approvalId}`,
    orders: '/console/orders',
    order: `/console/orders/${order.id}`,
    wallet: '/console/wallet',
    agents: '/console/agents',
    agent: `/console/agents/${agent.id}`,
    'new-agent': '/console/agents/new',
    'edit-agent': `/console/agents/${agent.id}/edit`,
    catalog: '/console/catalog',
    upload: '/console/catalog/upload',
    tools: '/console/tools',
    tool: '/console/tools/edit?name=launch_campaign',
    people: '/console/people',
    keys: '/console/keys',
    webhooks: '/console/webhooks',
    mail: '/console/mail',
    settings: '/console/settings',
  };
  return { ...world, pages, approver, assistant, receiver, webhook, order, pending, unused };
}
