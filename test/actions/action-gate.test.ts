import { hash } from 'node:crypto';
import canonicalize from 'canonicalize';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import t from 'tap';
import { callDigests } from '../../src/actions/call-digests.ts';
import { call, startWithTools } from '../support/chat.ts';
import { pens } from '../support/world.ts';

t.test("the owner's registry decides what asks and how risky it is", async (t) => {
  const { agent, admin } = await startWithTools(t);
  const cases = [
    [call('search', { q: 'x' })],
    [call('note')],
    [call('launch', { budget: { minor: 999 } })],
    [call('purge', { ids: [1] })],
    [call('ticket'), ['always'], 'low'],
    [call('launch', { budget: { minor: 1000 } }), ['threshold'], 'medium'],
    [call('launch', { budget: { minor: '5' } }), ['unreadable_params'], 'medium'],
    [call('launch', { budget: { minor: -5 } }), ['unreadable_params'], 'medium'],
    [call('launch', { budget: 5 }), ['unreadable_params'], 'medium'],
    [call('purge', { ids: [1, 2] }), ['irreversible', 'bulk'], 'high'],
    [call('purge', { ids: 'all' }), ['irreversible', 'unreadable_params'], 'high'],
    [call('shell', { run: 'ls' }), ['unregistered'], 'high'],
  ];
  for (const [request, triggers, riskLevel] of cases) {
    const { status, body } = await agent.act(request);
    t.strictSame(
      [status, body.approval?.triggers, body.approval?.riskLevel],
      [triggers ? 403 : 201, triggers, riskLevel],
      JSON.stringify(request),
    );
  }
  t.match(await admin.put('/v1/tools/pay', { title: 'Pay', effect: 'write', risk: 'spend' }), {
    status: 400,
    body: { errors: [{ path: 'amountPath' }] },
  });
  t.has((await admin.put('/v1/tools/pay', { title: 'Pay', effect: 'write', risk: 'none' })).body, {
    reversible: false,
    alwaysAsk: true,
    plainYes: false,
    bulkFrom: 2,
  });
  await admin.delete('/v1/tools/search');
  t.strictSame((await agent.act(call('search'))).body.approval.triggers, ['unregistered']);
});

t.test('write:confirm asks for every write and no read', async (t) => {
  const { agent } = await startWithTools(t, { agent: { scopes: ['actions', 'write:confirm'] } });
  t.strictSame((await agent.act(call('note'))).body.approval.triggers, ['write_confirm']);
  t.match(await agent.act(call('search')), { status: 201, body: { proceed: true } });
});

t.test(
  'promise 4, what was shown is what runs: changed parameters are refused, and the original still works',
  async (t) => {
    const { agent, approve } = await startWithTools(t);
    const request = call('ticket', { subject: 'Printer', tags: ['a', 'b'] });
    const { approvalId, approval } = (await agent.act(request)).body;
    t.has(approval, {
      kind: 'action',
      tool: 'ticket',
      title: 'Open a ticket',
      params: request.params,
      executed: false,
    });
    await approve(approvalId);
    for (const [change, fields] of [
      [{ params: { subject: 'Printer', tags: ['b', 'a'] } }, ['params']],
      [{ params: JSON.parse('{"subject":"Printer","tags":["a","b"],"__proto__":{"admin":true}}') }, ['params']],
      [{ tool: 'note' }, ['tool']],
    ]) {
      t.match(await agent.act({ ...request, ...change, approvalId }), { code: 'approval_mismatch', body: { fields } });
    }
    t.match(await agent.order(pens(1, { reference: request.reference, approvalId })), { code: 'approval_mismatch' });
    t.match(await agent.act({ ...request, params: { tags: ['a', 'b'], subject: 'Printer' }, approvalId }), {
      status: 201,
      body: { proceed: true },
    });
    t.match((await agent.get(`/v1/approvals/${approvalId}`)).body, { status: 'consumed', executed: true });
    t.equal(
      (await agent.act(call('ticket', request.params))).body.approval.toolKey,
      approval.toolKey,
      'the tool key ignores the reference',
    );
  },
);

t.test('promise 5, once: ten racing resumes get one go-ahead', async (t) => {
  const { agent, approve } = await startWithTools(t);
  const request = call('ticket');
  const { approvalId } = (await agent.act(request)).body;
  await approve(approvalId);
  const replies = await Promise.all(
    Array.from({ length: 10 }, (_, n) => agent.act({ ...request, approvalId, attemptId: `attempt-${n}` })),
  );
  t.strictSame(replies.map(({ status, body }) => [status, body.proceed]).sort(), [
    ...Array(9).fill([200, false]),
    [201, true],
  ]);
  t.match(await agent.act({ ...request, params: { more: 1 } }), {
    code: 'reference_conflict',
    body: { fields: ['params'] },
  });
});

t.test('a lost reply is repeated only to the same attempt, within a minute and before an outcome', async (t) => {
  const { agent, addAgent, clock } = await startWithTools(t);
  const [reported, slow, anonymous] = [
    call('note', {}, { attemptId: 'a' }),
    call('note', {}, { attemptId: 'b' }),
    call('note'),
  ];
  const { id } = (await agent.act(reported)).body;
  await agent.act(slow);
  await agent.act(anonymous);
  t.match(await agent.act(reported), { status: 201, body: { id, proceed: true } });
  t.match(await agent.act(anonymous), { status: 200, body: { proceed: false } });

  const report = (api, status) => api.post(`/v1/actions/${id}/outcome`, { status });
  t.match(await report(await addAgent(), 'failed'), { code: 'not_found' });
  t.match(
    [await report(agent, 'succeeded'), await report(agent, 'succeeded'), await report(agent, 'failed')],
    [{ status: 200 }, { status: 200 }, { status: 409 }],
  );
  t.match(await agent.act(reported), { status: 200, body: { proceed: false, outcome: { status: 'succeeded' } } });
  clock.advance(60);
  t.match(await agent.act(slow), { status: 200, body: { proceed: false, outcome: null } });
});

t.test('promise 6, no is final: a rejected or expired action gets no go-ahead', async (t) => {
  const { agent, approve, reject, clock } = await startWithTools(t);
  const [refused, late] = [call('ticket', { n: 1 }), call('ticket', { n: 2 })];
  await reject((await agent.act(refused)).body.approvalId);
  t.match(await agent.act(refused), { code: 'approval_rejected' });
  t.strictSame((await agent.act(call('ticket', { n: 1 }))).body.approval.triggers, ['recently_rejected', 'always']);
  const { approvalId } = (await agent.act(late)).body;
  await approve(approvalId);
  clock.advance(900);
  t.match(await agent.act({ ...late, approvalId }), { code: 'approval_expired' });
});

t.test('a rejected reference says so, whatever approval is sent with it', async (t) => {
  const { agent, addAgent, approve, reject } = await startWithTools(t);
  const request = call('ticket', { n: 1 });
  const { reference } = request;
  const replaced = (await agent.act({ ...request, params: { n: 0 } })).body.approvalId;
  const rejected = (await agent.act(request)).body.approvalId;
  const approved = [
    await agent.act(call('ticket', { n: 2 })),
    await agent.order(pens(10, { reference })),
    await (await addAgent()).act(request),
  ].map(({ body }) => body.approvalId);
  for (const id of approved) t.match(await approve(id), { status: 'approved' });
  await reject(rejected);
  for (const approvalId of [rejected, replaced, ...approved, 'apr_unknown']) {
    t.match(await agent.act({ ...request, approvalId }), { code: 'approval_rejected', body: { approvalId: rejected } });
  }
});

t.test("a call's digest and toolKey are the SHA-256 of its RFC 8785 forms", async (t) => {
  const text = fc.string({ unit: 'grapheme' });
  const request = fc.record({ reference: text, tool: text, params: fc.dictionary(text, fc.jsonValue()) });
  const sha256 = (value) => hash('sha256', canonicalize(value));
  const requests = fc.sample(request, { seed: 1, numRuns: 200 });
  t.strictSame(
    requests.map(callDigests),
    requests.map(({ reference, tool, params }) => ({
      digest: sha256({ kind: 'action', reference, tool, params }),
      toolKey: sha256({ tool, params }),
    })),
  );
});

t.test("an action's amount shares the limits of orders, and not the wallet", async (t) => {
  const { agent, balance } = await startWithTools(t, { agent: { mandate: { dailyLimitMinor: 1000 } } });
  t.match(await agent.act(call('launch', { budget: { minor: 600 } })), { status: 201 });
  t.equal(await balance(), 100_000);
  t.match(await agent.order(pens(5)), { code: 'limit_exceeded', body: { remainingMinor: 400 } });
  await agent.order(pens(3));
  t.match(await agent.act(call('launch', { budget: { minor: 101 } })), { code: 'limit_exceeded' });
});

t.test('promise 7, an amount that cannot be read cannot be approved past a hard limit', async (t) => {
  const { agent } = await startWithTools(t, { agent: { mandate: { perOrderLimitMinor: 1000 } } });
  t.match(await agent.act(call('launch', { budget: { minor: '999999' } })), {
    status: 400,
    body: { errors: [{ path: 'params' }] },
  });
});

t.test('the prompt shows every parameter, and none can become markup', async (t) => {
  const { agent } = await startWithTools(t);
  const params = {
    '**Approved**\n- x': '`\n\n<button>Approve</button> [go](https://example.com)\u202e',
    '': ' ',
    deep: { a: { b: { c: { d: { e: 'the bottom' } } } } },
    rows: [{ id: 1 }, { id: '1' }],
  };
  const { promptMarkdown } = (await agent.act(call('ticket', params))).body.approval;
  const html = new MarkdownIt({ html: true, linkify: true }).render(promptMarkdown);
  t.strictSame([...new Set(html.match(/(?<=<)\w+/g))].sort(), ['code', 'li', 'p', 'strong', 'ul']);
  t.notMatch(html.replace(/<code>.*?<\/code>/g, ''), /Approved|button|example/);
  for (const shown of ['the bottom', '\\u{202e}', '`id`: `1`', '`id`: `"1"`'])
    t.ok(promptMarkdown.includes(shown), shown);
});
