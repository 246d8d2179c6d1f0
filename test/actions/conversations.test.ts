import { readFileSync } from 'node:fs';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import t from 'tap';
import { call, openChat, startWithTools, tools } from '../support/chat.ts';
import { approveByMail } from '../support/principal.ts';
import { addAccount, pens } from '../support/world.ts';

const {
  about: _,
  plain,
  ...notYeses
} = JSON.parse(readFileSync(new URL('../../fixtures/replies.json', import.meta.url), 'utf8'));
const nothing = { approved: [], needsButton: true };

async function startChat(t) {
  const world = await startWithTools(t);
  const host = await world.addKey('host');
  return { ...world, host, chat: await openChat(world, host) };
}

t.test('pending approvals are listed in order, decided one by one, and send no mail', async (t) => {
  const { chat, host, ownerId, clock, work, smtp } = await startChat(t);
  const [first, second, third] = [
    await chat.propose('ticket'),
    await chat.propose('purge', { ids: [1, 2] }),
    await chat.propose('shell'),
  ];
  t.strictSame(
    (await chat.pending()).map(({ tool }) => tool),
    ['ticket', 'purge', 'shell'],
  );

  t.match(await chat.press(second, 'reject'), { status: 200, body: { status: 'rejected' } });
  const approved = await chat.press(first, 'approve');
  t.match(approved.body, { status: 'approved', approver: ownerId, method: 'host_button' });
  t.notMatch(approved.text, /signedApproval/);
  t.match(await chat.press(second, 'approve'), { code: 'already_decided' });
  t.match(
    [await first.resume(), await second.resume(), await third.resume()],
    [{ status: 201 }, { code: 'approval_rejected' }, { code: 'approval_required' }],
  );

  clock.advance(900);
  await host.put(`${chat.path}/turn`, { running: true });
  t.match(await chat.press(third, 'approve'), { status: 200, body: { status: 'expired', decision: null } });
  t.match(await third.resume(), { code: 'approval_expired' });
  await work();
  t.strictSame(smtp.messages, []);
});

t.test("promise 3, a host decides neither an order nor another host's conversation", async (t) => {
  const world = await startChat(t);
  const { chat, host, agent, addAgent, addKey, admin } = world;
  const action = await chat.propose('ticket');
  const order = (await agent.order(pens(10, { conversationId: chat.id }))).body;
  await (await addAgent()).order(pens(10, { conversationId: chat.id }));
  t.strictSame(
    (await chat.pending()).map(({ kind }) => kind),
    ['action', 'order'],
    "another agent's order is not shown",
  );
  t.match(await chat.press(order, 'approve'), { status: 403, code: 'forbidden' });
  t.strictSame((await chat.reply('yes', [action, order])).body, nothing);

  for (const other of [await addKey('host'), await (await addAccount(world)).addKey('host')]) {
    t.match(await other.post(`/v1/approvals/${action.approvalId}/decision`, { decision: 'approve' }), {
      code: 'not_found',
    });
    t.match(await other.post(`${chat.path}/replies`, { text: 'yes', approvalIds: [action.approvalId] }), {
      code: 'not_found',
    });
    t.match(
      [await other.get(chat.path), await other.get(`/v1/approvals/${action.approvalId}`)],
      [{ status: 404 }, { status: 404 }],
    );
  }
  t.match(await agent.post(`${chat.path}/replies`, { text: 'yes', approvalIds: [action.approvalId] }), {
    code: 'forbidden',
  });
  t.equal((await host.get('/v1/approvals')).body.data.length, 1);
  await admin.patch(`/v1/agents/${agent.id}`, { principalIds: [] });
  t.match(await chat.press(action, 'approve'), { code: 'forbidden' }, 'nor for someone who is no longer a principal');
});

t.test('an agent with a conversation must name one of its own', async (t) => {
  const { chat, agent, addAgent } = await startChat(t);
  t.match(await agent.act(call('note')), { status: 400, body: { errors: [{ path: 'conversationId' }] } });
  t.match(await (await addAgent()).act(call('note', {}, { conversationId: chat.id })), { code: 'not_found' });
});

t.test('promise 3, only a plain yes approves by reply', async (t) => {
  const { chat } = await startChat(t);
  const waiting = await chat.propose('ticket');
  for (const [form, replies] of Object.entries(notYeses)) {
    for (const text of replies)
      t.strictSame((await chat.reply(text, [waiting])).body, nothing, `${form}: ${JSON.stringify(text)}`);
  }
  await chat.press(waiting, 'reject');
  for (const text of plain) {
    const proposed = await chat.propose('ticket');
    t.strictSame(
      (await chat.reply(text, [proposed])).body,
      { approved: [proposed.approvalId], needsButton: false },
      JSON.stringify(text),
    );
  }
});

t.test('a plain yes needs every open approval to be seen and to accept it; spend takes the phrase', async (t) => {
  const { chat, agent } = await startChat(t);
  const [seen, unseen] = [await chat.propose('ticket'), await chat.propose('ticket')];
  t.strictSame((await chat.reply('yes', [seen])).body, nothing);
  t.strictSame((await chat.reply('confirm launch', [seen, unseen])).body, nothing);
  t.strictSame((await chat.reply('yes', [seen, unseen])).body.approved, [seen.approvalId, unseen.approvalId]);

  const spend = await chat.propose('launch', { budget: { minor: 5000 } });
  t.strictSame((await chat.reply('yes', [spend])).body, nothing);
  t.strictSame((await chat.reply('confirm launch', [seen])).body, nothing);
  t.strictSame((await chat.reply('Confirm launch.', [spend])).body.approved, [spend.approvalId]);
  t.match((await agent.get(`/v1/approvals/${spend.approvalId}`)).body, { method: 'host_reply' });
});

t.test('taint reaches open approvals and later writes, which then take the button alone', async (t) => {
  const { chat, agent, clock } = await startChat(t);
  const open = await chat.propose('ticket');
  await agent.post(`${chat.path}/taint`, { source: 'a web page' });
  t.match(await chat.pending(), [{ triggers: ['always', 'tainted'], plainYesAccepted: false, riskLevel: 'medium' }]);
  for (const text of ['yes', 'confirm launch']) t.strictSame((await chat.reply(text, [open])).body, nothing);
  await chat.press(open, 'approve');
  t.match(await open.resume(), { status: 201 });

  clock.advance(30 * 86_400);
  t.strictSame((await chat.propose('note')).approval.triggers, ['tainted']);
  t.equal((await chat.propose('search')).approval, undefined, 'a read still never asks');
});

t.test('a running turn holds decisions off, for a minute at most', async (t) => {
  const { chat, host, clock } = await startChat(t);
  const [first, second] = [await chat.propose('ticket'), await chat.propose('ticket')];
  await host.put(`${chat.path}/turn`, { running: true });
  for (const reply of [await chat.press(first, 'approve'), await chat.reply('yes', [first, second])]) {
    t.match(reply, { status: 409, code: 'turn_in_progress', body: { next: 'wait' } });
  }
  await host.put(`${chat.path}/turn`, { running: false });
  t.match(await chat.press(first, 'approve'), { status: 200 });
  await host.put(`${chat.path}/turn`, { running: true });
  clock.advance(60);
  t.match(await chat.press(second, 'approve'), { status: 200 });
});

t.test('the stream follows changes until its key is revoked', async (t) => {
  const { chat, host, admin, url } = await startChat(t);
  const response = await fetch(url + chat.path, {
    headers: { authorization: `Bearer ${host.key}`, accept: 'text/event-stream' },
  });
  const events = response.body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()).values();
  const nextPending = async () =>
    JSON.parse((await events.next()).value.data).pendingApprovals.map(({ approvalId }) => approvalId);
  t.strictSame(await nextPending(), []);
  const proposed = await chat.propose('ticket');
  t.strictSame(await nextPending(), [proposed.approvalId]);
  await chat.press(proposed, 'approve');
  t.strictSame(await nextPending(), []);
  await admin.delete(`/v1/keys/${(await admin.get('/v1/keys')).body.data.find(({ role }) => role === 'host').id}`);
  t.ok((await events.next()).done);
});

t.test('promise 4, what was shown is what runs: a yes in one conversation is no use in a tainted one', async (t) => {
  const world = await startChat(t);
  const { agent, chat: clean } = world;
  const tainted = await openChat(world, world.host);
  await agent.post(`${tainted.path}/taint`, { source: 'a web page' });
  const request = call('ticket', {}, { conversationId: clean.id });
  const { approvalId } = (await agent.act(request)).body;
  await clean.reply('yes', [{ approvalId }]);

  const moved = { ...request, conversationId: tainted.id };
  t.match(await agent.act({ ...moved, approvalId }), {
    code: 'approval_mismatch',
    body: { fields: ['conversationId'] },
  });
  await agent.act(moved);
  t.match(await tainted.pending(), [{ triggers: ['asked_before', 'always', 'tainted'] }]);
  t.match(await agent.act({ ...request, approvalId }), { code: 'approval_invalid' });
});

t.test('a plain yes stops working when the owner tightens the tool', async (t) => {
  const { chat, admin } = await startChat(t);
  const waiting = await chat.propose('ticket');
  await admin.put('/v1/tools/ticket', { ...tools.ticket, plainYes: false });
  t.strictSame((await chat.reply('yes', [waiting])).body, nothing);
});

t.test("once a host's key is revoked, its conversations' requests reach the principal by mail", async (t) => {
  const world = await startChat(t);
  const { agent, admin, chat } = world;
  const request = call('ticket', {}, { conversationId: chat.id });
  const stranded = (await agent.act(request)).body.approvalId;
  await admin.delete(`/v1/keys/${(await admin.get('/v1/keys')).body.data.find(({ role }) => role === 'host').id}`);
  const { approvalId } = (await agent.act(request)).body;
  t.not(approvalId, stranded);
  t.equal((await agent.act(request)).body.approvalId, approvalId);
  await approveByMail(world, approvalId);
  t.match(await agent.act({ ...request, approvalId }), { status: 201 });
});
