import { connect } from 'node:net';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import fc from 'fast-check';
import { createLocalJWKSet, decodeJwt, decodeProtectedHeader, jwtVerify } from 'jose';
import t from 'tap';
import { proveEvents } from '../../src/audit/prove-events.ts';
import { readCheckedTrail } from '../../src/decisions/check-decision.ts';
import { rotateSigningKey } from '../../src/deployment/rotate-signing-key.ts';
import { canonicalJson } from '../../src/kernel/digest.ts';
import { verifyExport } from '../../src/proof/verify-export.ts';
import { ok } from '../support/api.ts';
import { askFor, buyWithApproval, padLog, tamper } from '../support/history.ts';
import { naivePath, naiveRoot } from '../support/naive-tree.ts';
import { inbox } from '../support/principal.ts';
import { addAccount, pens, startWorld } from '../support/world.ts';

const jwksOf = async (world) => ok(await world.api().get('/.well-known/jwks.json'));
const leavesOf = async (world) => (await world.admin.get('/v1/audit/export')).text.split('\n').slice(0, -2);

async function verified(world, since: string[] = []) {
  const { text } = await world.admin.get('/v1/audit/export');
  return verifyExport(Readable.from(Buffer.from(text)), { jwks: await jwksOf(world), since });
}

async function claimsByJose(world, kind: string, token: string) {
  const options = { algorithms: ['ES256'], typ: `countersign-${kind}+jwt` };
  return (await jwtVerify(token, createLocalJWKSet(await jwksOf(world)), options)).payload;
}

t.test('promise 9, history is provable: outside code checks an export against the published keys', async (t) => {
  const world = await startWorld(t);
  await buyWithApproval(world, 10, { reference: 'crème\n"brûlée" \u2028 🖊' });
  await padLog(world, 2100);
  const reply = await (await world.addKey('auditor')).get('/v1/audit/export');
  t.match(Object.fromEntries(reply.headers), {
    'content-type': 'application/x-ndjson',
    'content-disposition': 'attachment; filename="audit-log.jsonl"',
  });
  const leaves = reply.text.split('\n').slice(0, -2);
  t.strictSame(leaves, (await world.events()).map(canonicalJson));
  t.match(await claimsByJose(world, 'checkpoint', JSON.parse(reply.text.split('\n').at(-2)).checkpoint), {
    accountId: world.accountId,
    size: leaves.length,
    rootHash: naiveRoot(leaves),
  });

  const [during] = await Promise.all([verified(world), ...Array.from({ length: 9 }, () => world.agent.order(pens(1)))]);
  t.ok(during.size >= leaves.length, 'an export that is taken during writes verifies too');
});

t.test('promise 9, history is provable: the checkpoint in a receipt mail covers its decision', async (t) => {
  const world = await startWorld(t);
  const { approvalId } = await buyWithApproval(world);
  const [kept] = /eyJ[\w-]+\.[\w-]+\.[\w-]{86}/.exec((await inbox(world)).at(-1).text.replace(/\s/g, ''));
  const { events } = ok(await world.admin.get(`/v1/decisions/${approvalId}`));
  t.ok(decodeJwt(kept).size > events.find(({ type }) => type === 'approval.approved').seq);
  await world.agent.order(pens(1));
  await t.resolves(verified(world, [kept]));
});

t.test(
  'promise 9, history is provable: the database refuses to change events, and a forced change shows',
  async (t) => {
    const world = await startWorld(t);
    const { writers } = world.services.db.engine;
    for (const statement of ["update events set type = 'x'", 'delete from events']) {
      await t.rejects(async () => await writers.raw(statement), /append-only/);
    }
    await tamper(world, "update events set body = replace(body, '100000', '900000')");
    await t.rejects(verified(world), /was edited/);
  },
);

t.test('approvals, receipts and checkpoints from before a key rotation still verify after it', async (t) => {
  const world = await startWorld(t);
  async function tokens() {
    const { approvalId, order } = await buyWithApproval(world);
    return {
      approval: ok(await world.admin.get(`/v1/decisions/${approvalId}`)).signedApproval,
      ...ok(await world.admin.get(`/v1/orders/${order.id}/receipt`)),
      ...ok(await world.admin.get('/v1/audit/checkpoint')),
    };
  }
  const before = await tokens();
  const unused = await askFor(world.agent);
  await world.approve(unused.approvalId);
  await rotateSigningKey(world.services);
  const after = await tokens();

  for (const kind of ['approval', 'receipt', 'checkpoint']) {
    t.not(decodeProtectedHeader(after[kind]).kid, decodeProtectedHeader(before[kind]).kid);
    for (const token of [before[kind], after[kind]]) {
      t.match(await claimsByJose(world, kind, token), { accountId: world.accountId }, kind);
    }
  }
  await t.resolves(verified(world, [before.checkpoint, after.checkpoint]));
  t.match(await unused.resume(), { status: 201 });
  t.match(await readCheckedTrail(world.services, world.accountId, unused.approvalId), {
    check: { signature: 'valid' },
  });
});

t.test('proofs from stored nodes are the naive ones at any size, and read at most 64 events', async (t) => {
  const world = await startWorld(t);
  for (const count of [1, 31, 64, 100, 340]) await padLog(world, count);
  const leaves = await leavesOf(world);
  const { db } = world.services;
  let eventsRead = 0;
  db.sql.on('query-response', (rows, { sql }) => {
    if (/from .events./.test(sql)) eventsRead += rows.length;
  });
  const sizes = fc.oneof(fc.integer({ min: 1, max: leaves.length }), fc.constantFrom(1, 32, 33, 64, 512));
  const property = fc.asyncProperty(sizes, fc.nat(), async (size, pick) => {
    const seq = pick % size;
    eventsRead = 0;
    const [{ path }] = await proveEvents(db, world.accountId, size, [{ seq, body: leaves[seq] }]);
    return String(path) === String(naivePath(leaves.slice(0, size), seq)) && eventsRead <= 64;
  });
  await t.resolves(fc.assert(property, { seed: 6962, numRuns: 80 }));
});

t.test("a decision's trail runs from the first refused call to the debit, and each event has its proof", async (t) => {
  const world = await startWorld(t);
  const { approvalId, correlationId, resume } = await askFor(world.agent);
  await resume();
  await padLog(world, 70);
  await world.approve(approvalId);
  const order = ok(await resume());

  const trail = ok(await world.admin.get(`/v1/decisions/${approvalId}`));
  t.match(trail, {
    status: 'consumed',
    orderId: order.id,
    agentName: 'Buyer',
    approverName: 'owner',
    omittedEvents: 0,
  });
  t.strictSame(
    trail.events.map(({ type }) => type),
    ['approval.requested', 'order.refused', 'order.refused', 'approval.approved', 'approval.consumed', 'order.placed'],
  );
  t.match(trail.events.at(-1).data.entry, { amountMinor: -1000, balanceMinor: 99_000 });
  t.strictSame(ok(await world.admin.get(`/v1/audit/events?correlationId=${correlationId}`)).data, trail.events);

  const leaves = await leavesOf(world);
  const { checkpoint, proofs, ...head } = ok(await world.admin.get(`/v1/decisions/${approvalId}/proof`));
  t.strictSame(head, { size: leaves.length, rootHash: naiveRoot(leaves) });
  t.match(await claimsByJose(world, 'checkpoint', checkpoint), head);
  t.strictSame(
    proofs,
    trail.events.map(({ seq }) => ({ seq, leaf: leaves[seq], path: naivePath(leaves, seq) })),
  );
});

t.test('an agent that keeps calling cannot push the decision out of its own trail', async (t) => {
  const world = await startWorld(t);
  const { approvalId, resume } = await askFor(world.agent);
  await Promise.all(Array.from({ length: 104 }, resume));
  await world.reject(approvalId);
  const { events, omittedEvents } = ok(await world.admin.get(`/v1/decisions/${approvalId}`));
  t.strictSame([events.length, omittedEvents, events.at(-1).type], [102, 5, 'approval.rejected']);
});

t.test("promise 10, accounts are sealed: only its own admins and auditors read an account's history", async (t) => {
  const world = await startWorld(t);
  const { approvalId, correlationId } = await buyWithApproval(world);
  const other = await addAccount(world, { account: { email: 'other@example.com' } });
  const host = await world.addKey('host');
  const byId = [`/v1/decisions/${approvalId}`, `/v1/decisions/${approvalId}/proof`];
  const lists = ['decisions', 'decisions/export', 'orders/export', 'wallet/entries/export', 'audit/events'];
  for (const path of [...byId, ...[...lists, 'audit/export', 'audit/checkpoint'].map((list) => `/v1/${list}`)]) {
    const replies = await Promise.all([world.agent, host, world.api(), other.admin].map((caller) => caller.get(path)));
    t.strictSame(
      replies.map(({ status }) => status),
      [403, 403, 401, byId.includes(path) ? 404 : 200],
      path,
    );
    t.notMatch(replies[3].text, world.agent.id);
  }
  for (const list of lists) {
    t.notMatch((await other.admin.get(`/v1/${list}?correlationId=${correlationId}`)).text, /(apr|ord)_/, list);
  }

  const seqs = [];
  for (let cursor = ''; cursor !== null; ) {
    const page = ok(await other.admin.get(`/v1/audit/events?limit=3${cursor}`));
    seqs.push(...page.data.map(({ seq }) => seq));
    cursor = page.nextCursor && `&cursor=${page.nextCursor}`;
  }
  t.strictSame(seqs, [...(await other.events()).keys()], 'its own events are numbered from 0 with no gap');
});

t.test('an export that fails half-way breaks its connection and says that it is incomplete', async (t) => {
  const world = await startWorld(t);
  await padLog(world, 1100);
  await tamper(world, 'delete from events where seq = 1050');
  const reply = await fetch(`${world.url}/v1/audit/export`, {
    headers: { authorization: `Bearer ${world.admin.key}` },
  });
  let received = '';
  await t.rejects(async () => {
    for await (const chunk of reply.body) received += Buffer.from(chunk);
  }, /terminated/);
  t.notMatch(received, '"checkpoint"');
  t.match(world.logLines.join(''), 'Event 1050 is missing');

  // A client's library may drop what it had buffered when the connection broke, so the bytes are read from a socket.
  const socket = connect(Number(new URL(world.url).port), '127.0.0.1');
  socket.write(`GET /v1/audit/export HTTP/1.0\r\nAuthorization: Bearer ${world.admin.key}\r\n\r\n`);
  t.match(await text(socket), /"seq":999,.*\n\nINCOMPLETE: .*\n$/, 'also over HTTP/1.0, where any end looks clean');
});
