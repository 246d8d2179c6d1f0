import t from 'tap';
import { addAccount, pens, startWorld } from '../support/world.ts';

t.test('a change to a mandate keeps the rest, and a misspelt limit is refused', async (t) => {
  const { agent, admin } = await startWorld(t, {
    agent: { mandate: { dailyLimitMinor: 5000, purpose: 'Office supplies' } },
  });
  const change = (changes) => admin.patch(`/v1/agents/${agent.id}`, changes);
  t.match(await change({ mandate: { dailyLimit: 1 } }), {
    status: 400,
    body: { errors: [{ path: 'mandate.dailyLimit' }] },
  });
  t.match(await change({ mandate: { allowedIps: ['10.1'] } }), { status: 400 });
  t.has((await change({ approvalThresholdMinor: 300, mandate: { perOrderLimitMinor: 700 } })).body, {
    thresholdMinor: 300,
    mandate: { purpose: 'Office supplies', dailyLimitMinor: 5000, perOrderLimitMinor: 700, unattendedLimitMinor: 3000 },
  });
  t.equal((await change({ mandate: { unattendedLimitMinor: null } })).body.mandate.unattendedLimitMinor, null);
  t.equal((await change({ mandate: { unattendedLimitMinor: 'default' } })).body.mandate.unattendedLimitMinor, 3000);
  t.match(await admin.patch('/v1/account', { timeZone: 'Mars/Olympus' }), { status: 400 });
  t.match(await admin.patch('/v1/account', { orderApprovalTtlSeconds: 0 }), { status: 400 });
});

t.test('suspension and rotation take effect at once, even for an approved order', async (t) => {
  const { agent, admin, api, approve } = await startWorld(t);
  const basket = pens(10);
  const { approvalId } = (await agent.order(basket)).body;
  await approve(approvalId);
  await admin.patch(`/v1/agents/${agent.id}`, { suspended: true });
  t.match(await agent.order({ ...basket, approvalId }), { status: 403, code: 'agent_suspended' });
  await admin.patch(`/v1/agents/${agent.id}`, { suspended: false });

  const { key } = (await admin.post(`/v1/agents/${agent.id}/rotate-key`)).body;
  for (const reply of [
    await agent.order({ ...basket, approvalId }),
    await agent.order({}),
    await agent.get('/v1/me'),
  ]) {
    t.match(reply, { status: 401, code: 'unauthorized' });
  }
  t.match(await api(key).post('/v1/orders', { ...basket, approvalId }), { status: 201 });
});

t.test('an agent whose last principal is removed is refused', async (t) => {
  const { addAgent, admin, ownerId } = await startWorld(t);
  const add = (email, roles) => admin.post('/v1/people', { email, name: 'Colleague', roles });
  const approver = (await add('approver@example.com', ['approver'])).body.id;
  const auditor = (await add('auditor@example.com', ['auditor'])).body.id;
  t.match(await add('Approver@Example.com', ['owner']), { status: 400 });
  t.match(await admin.post('/v1/agents', { name: 'Buyer', principalIds: [auditor] }), {
    status: 400,
    body: { detail: /approver role/ },
  });

  const agent = await addAgent({ principalIds: [approver] });
  await admin.delete(`/v1/people/${approver}`);
  t.match(await agent.order(pens(1)), { status: 403, code: 'no_principal' });
  t.match(await admin.delete(`/v1/people/${ownerId}`), { code: 'forbidden' }, 'the last owner stays');
  t.strictSame(
    (await admin.get('/v1/people')).body.data.map((person) => person.id),
    [ownerId, auditor],
  );
});

t.test('a key is shown once, and is in no list, row, event or log line', async (t) => {
  const { admin, api, services, events, logLines } = await startWorld(t);
  const { id, key } = (await admin.post('/v1/keys', { role: 'auditor', name: 'Year end' })).body;
  t.match(await api(key).get('/v1/wallet'), { status: 200 });
  t.match(await api(key).post('/v1/wallet/credits', { amountMinor: 1, reference: 'x' }), { code: 'forbidden' });
  const traces = [
    (await admin.get('/v1/keys')).body,
    await services.db.query(services.db.sql('keys')),
    await events(),
    logLines,
  ];
  t.notMatch(JSON.stringify(traces), /cs_\w+_[0-9a-f]{20}/);
  await admin.delete(`/v1/keys/${id}`);
  t.match(await api(key).get('/v1/wallet'), { status: 401 });
});

t.test("promise 10, accounts are sealed: another's id looks like one that does not exist", async (t) => {
  const world = await startWorld(t);
  const { agent, admin, ownerId } = world;
  const orderId = (await agent.order(pens(1))).body.id;
  const { approvalId } = (await agent.order(pens(10))).body;
  const keyId = (await admin.get('/v1/keys')).body.data[0].id;
  const stranger = await addAccount(world);
  const sibling = await world.addAgent();

  const agentCalls = [
    [orderId, 'GET', '/v1/orders/:id'],
    [orderId, 'GET', '/v1/orders/:id/receipt'],
    [approvalId, 'GET', '/v1/approvals/:id'],
    [approvalId, 'DELETE', '/v1/approvals/:id'],
  ];
  const adminCalls = [
    ...agentCalls,
    [orderId, 'POST', '/v1/orders/:id/refunds', { amountMinor: 1, reference: 'r' }],
    [agent.id, 'GET', '/v1/agents/:id'],
    [agent.id, 'GET', '/v1/agents/:id/budget'],
    [agent.id, 'PATCH', '/v1/agents/:id', { suspended: true }],
    [agent.id, 'POST', '/v1/agents/:id/rotate-key'],
    [ownerId, 'DELETE', '/v1/people/:id'],
    [keyId, 'DELETE', '/v1/keys/:id'],
  ];
  for (const [caller, calls] of [
    [stranger.admin, adminCalls],
    [stranger.agent, agentCalls],
    [sibling, agentCalls],
  ]) {
    for (const [id, method, path, body] of calls) {
      const answerFor = async (someId) => ({
        ...(await caller.send(method, path.replace(':id', someId), body)).body,
        correlationId: 0,
      });
      const answer = await answerFor(id);
      t.strictSame([answer.status, answer], [404, await answerFor('xyz_unknown')], `${method} ${path}`);
    }
  }
  t.match(await stranger.admin.post('/v1/agents', { name: 'Spy', principalIds: [ownerId] }), {
    body: { detail: /no such person/ },
  });
  t.strictSame((await stranger.admin.get(`/v1/orders?agentId=${agent.id}`)).body.data, []);
  t.match(await stranger.approve(approvalId), { code: 'not_found' });
});
