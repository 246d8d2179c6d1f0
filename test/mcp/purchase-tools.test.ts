import { once } from 'node:events';
import { request } from 'node:http';
import t from 'tap';
import { ok } from '../support/api.ts';
import { anySecret, connectMcp, documentedConfigurations } from '../support/mcp-clients.ts';
import { addAccount, pens, startWorld } from '../support/world.ts';

const server = await startWorld(t);

async function newWorld(options = {}) {
  const world = { ...server, ...(await addAccount(server, options)) };
  return { ...world, ...documentedConfigurations(world) };
}

const overHttp = [
  { over: 'a current client over HTTP', transport: 'http', isOlder: false },
  { over: 'an older client over HTTP', transport: 'http', isOlder: true },
];
const currentOnStdio = { over: 'a current client on stdio', transport: 'stdio', isOlder: false };
const olderOnStdio = { over: 'an older client on stdio', transport: 'stdio', isOlder: true };

for (const { over, transport, isOlder } of [...overHttp, currentOnStdio]) {
  t.test(`promise 2, an agent cannot approve: ${over} orders only after a person's yes`, async (t) => {
    const world = await newWorld();
    const { approve, reject, balance, clock } = world;
    const { tools, call, seen } = await connectMcp(t, world[transport], { isOlder });
    t.strictSame(
      tools.map((tool) => tool.name),
      ['search_catalog', 'get_budget', 'quote_order', 'place_order', 'wait_for_approval', 'cancel_approval'],
    );
    t.match(await call('search_catalog', { query: 'pen' }), { items: [{ sku: 'PEN-1', unitPriceMinor: 100 }] });
    t.match(await call('get_budget'), { currency: 'USD', thresholdMinor: 1000, balanceMinor: 100_000 });
    const basket = pens(10);
    const quote = await call('quote_order', { currency: 'USD', items: basket.items });
    t.strictSame(await call('quote_order', basket), quote);
    t.match(quote, { outcome: 'approval_required', totalMinor: 1000 });
    t.match(await call('place_order', pens(1)), { status: 'placed', isError: false });

    const { approvalId, ...pending } = await call('place_order', basket);
    const approvalUrl = `${world.url}/approvals/${approvalId}`;
    t.match(pending, { status: 'pending_confirmation', approvalUrl, isError: false });
    const confirmed = { ...basket, confirm: true, approvalId };
    for (const early of [{ ...basket, confirm: true }, confirmed]) {
      t.match(await call('place_order', early), { status: 'pending_confirmation', approvalId });
    }
    t.match(await call('place_order', { ...confirmed, approvalId: 'apr_forged' }), { code: 'approval_invalid' });
    t.match(await call('wait_for_approval', { approvalId, seconds: 0 }), { status: 'pending_confirmation' });
    const waiting = call('wait_for_approval', { approvalId });
    await approve(approvalId);
    t.match(await waiting, { status: 'approved' });

    t.match(await call('place_order', { ...confirmed, recipient: 'Other' }), {
      code: 'approval_mismatch',
      isError: true,
    });
    t.match(await call('place_order', { ...basket, approvalId }), { errors: [{ path: 'confirm' }] });
    t.match(await call('place_order', basket), { status: 'pending_confirmation', message: 'has approved' });
    t.match(await call('place_order', confirmed), { status: 'placed', replayed: false });
    t.match(await call('place_order', confirmed), { status: 'placed', replayed: true });

    const endings = {
      approval_rejected: reject,
      approval_invalid: (id) => call('cancel_approval', { approvalId: id }),
      approval_expired: () => clock.advance(86_400),
    };
    for (const [code, end] of Object.entries(endings)) {
      const order = pens(10);
      const { approvalId } = await call('place_order', order);
      await end(approvalId);
      t.match(await call('place_order', { ...order, confirm: true, approvalId }), { code, isError: true });
    }
    t.equal(await balance(), 100_000 - 1100);
    t.notMatch(JSON.stringify(seen), anySecret);
  });
}

for (const { over, transport, isOlder } of [...overHttp, olderOnStdio]) {
  t.test(`promise 3, only a person decides: ${over} is asked to open the page, which approves nothing`, async (t) => {
    const world = await newWorld();
    let person;
    const onUrl = ({ url }) => person(url.replace(`${world.url}/approvals/`, ''));
    const { call, seen } = await connectMcp(t, world[transport], { isOlder, onUrl });
    t.match(await call('place_order', pens(1)), { status: 'placed' });

    person = (approvalId) => world.approve(approvalId).then(() => 'accept');
    t.match(await call('place_order', pens(10)), { status: 'placed' });
    person = (approvalId) => world.reject(approvalId).then(() => 'accept');
    t.match(await call('place_order', pens(10)), { code: 'approval_rejected' });
    const stops = (await world.events()).filter(({ data }) => data.code === 'approval_required');
    t.equal(stops.length, 2, 'each order is logged as stopped once');
    // Over HTTP an older client's answer is not heard, so its call would wait out the whole 30 s.
    if (!(isOlder && transport === 'http')) {
      person = () => 'decline';
      t.match(await call('place_order', pens(10)), { status: 'pending_confirmation', approvalUrl: String });
    }
    t.equal(await world.balance(), 100_000 - 1100);
    t.notMatch(JSON.stringify(seen), anySecret);
  });
}

const legacyHeaders = { accept: 'application/json, text/event-stream', 'mcp-protocol-version': '2025-11-25' };
const modernHeaders = {
  ...legacyHeaders,
  'mcp-protocol-version': '2026-07-28',
  'mcp-method': 'tools/call',
  'mcp-name': 'place_order',
};
const envelope = {
  'io.modelcontextprotocol/protocolVersion': '2026-07-28',
  'io.modelcontextprotocol/clientCapabilities': {},
};

function toolCall(name: string, input: object, params = {}) {
  return { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name, arguments: input, ...params } };
}

t.test('an order that skips the MCP library gets the very answer that the library gives', async (t) => {
  const { agent, events } = await newWorld();
  const placed = pens(1);
  ok(await agent.order(placed));
  const opensUrls = { ...envelope, 'io.modelcontextprotocol/clientCapabilities': { elicitation: { url: {} } } };
  for (const [headers, _meta] of [[legacyHeaders], [modernHeaders, envelope], [modernHeaders, opensUrls]]) {
    for (const order of [placed, pens(10), pens(-1)]) {
      const direct = await agent.post('/mcp', toolCall('place_order', order, { _meta }), headers);
      const usual = await agent.post('/mcp', toolCall('place_order', order, { _meta, unusual: true }), headers);
      t.strictSame(direct.body, usual.body ?? JSON.parse(usual.text.match(/^data: (.*)/m)[1]));
    }
  }
  t.equal((await events()).filter(({ data }) => data.code === 'invalid_request').length, 6, 'bad orders are logged');
  const disguised = await agent.post('/mcp', toolCall('place_order', pens(1), { _meta: envelope }), {
    ...modernHeaders,
    'mcp-name': 'get_budget',
  });
  t.equal(disguised.status, 400);
});

t.test('a made-up answer to the prompt, or its state, gives no approval', async (t) => {
  const { agent, approve, balance } = await newWorld();
  const [order, other] = [pens(10), pens(10)];
  const { approvalId } = (await agent.order(other)).body;
  await approve(approvalId);
  for (const [requestState, code] of [
    ['apr_forged', 'approval_invalid'],
    [approvalId, 'approval_mismatch'],
  ]) {
    const forged = { _meta: envelope, requestState, inputResponses: { approval: { action: 'accept' } } };
    const { body } = await agent.post('/mcp', toolCall('place_order', order, forged), modernHeaders);
    t.match(body.result.structuredContent, { code });
  }
  t.equal(await balance(), 100_000);
});

t.test('/mcp takes only a live agent key, from its own site and allowed addresses, in bounded requests', async (t) => {
  const { agent, admin, api, addAgent, url } = await newWorld();
  const read = toolCall('search_catalog', {});
  const send = (caller, body: any = read, headers = {}) => caller.post('/mcp', body, { ...legacyHeaders, ...headers });
  t.match(await send(agent, read, { origin: url }), { status: 200, text: 'PEN-1' });
  t.match(await send(api()), { status: 401 });
  t.match(await send(admin), { code: 'forbidden' });
  t.match(await send(agent, read, { origin: 'https://example.com' }), { code: 'forbidden' });
  t.match(await send(agent, toolCall('search_catalog', { query: 'x'.repeat(2 ** 20) })), { code: 'too_large' });
  t.match(await send(agent, [read, read]), { code: 'invalid_request' });
  t.match(await send(agent, toolCall('approve', {})), { text: 'no tool named approve' });
  t.match(await send(agent, toolCall('wait_for_approval', { approvalId: 'x', seconds: 60 })), { text: 'seconds' });
  t.match(await agent.get('/mcp'), { status: 405 });
  t.match(await send(await addAgent({ mandate: { allowedIps: [] } })), { code: 'ip_blocked' });

  const headers = { host: 'example.com', authorization: `Bearer ${agent.key}` };
  const [misnamed] = await once(request(`${url}/mcp`, { method: 'POST', headers }).end('{}'), 'response');
  t.equal(misnamed.resume().statusCode, 403);

  const key = ok(await admin.get('/v1/keys')).data.find(({ agentId }) => agentId === agent.id);
  ok(await admin.delete(`/v1/keys/${key.id}`));
  for (const body of [read, toolCall('place_order', pens(1))]) t.match(await send(agent, body), { status: 401 });
});

t.test("promise 10, accounts are sealed: another agent's approval does not exist over MCP", async (t) => {
  const { addAgent, http } = await newWorld();
  const { approvalId } = (await (await addAgent()).order(pens(10))).body;
  const { call } = await connectMcp(t, http);
  for (const tool of ['wait_for_approval', 'cancel_approval'])
    t.match(await call(tool, { approvalId }), { code: 'not_found' });
});
