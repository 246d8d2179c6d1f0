import t from 'tap';
import { readCheckedTrail } from '../../src/decisions/check-decision.ts';
import { verifyLive } from '../../src/decisions/live/verify-live.ts';
import { GrowingTree } from '../../src/proof/merkle.ts';
import { ok } from '../support/api.ts';
import { call, openChat, startWithTools } from '../support/chat.ts';
import { askFor, buyWithApproval, padLog, tamper } from '../support/history.ts';
import { pens, startWorld } from '../support/world.ts';

const faultsOf = async ({ services, accountId }, options?) => (await verifyLive(services, accountId, options)).faults;

/** One of everything, with changes that come long after their record was made. */
async function startWithEverything(t) {
  const world = await startWithTools(t);
  const { admin, agent } = world;
  const { order } = await buyWithApproval(world, 10, { reference: 'bought', metadata: { rate: 1e-7, é: [0.1] } });
  await buyWithApproval(world, 10, {}, await world.addAgent({ test: true }));
  ok(await agent.order(pens(2, { reference: 'small' })));
  await askFor(agent, 11, { reference: 'replaced' });
  await askFor(agent, 12, { reference: 'replaced' });
  const refused = await askFor(agent, 13, { reference: 'refused' });
  const noted = ok(await agent.act(call('note')));
  const host = await world.addKey('host');
  const chat = await openChat(world, host);
  const launch = await chat.propose('launch', { budget: { minor: 5000 } });
  await padLog(world, 600);
  ok(await host.post(`${chat.path}/taint`, { source: 'web' }));
  ok(await host.post(`/v1/approvals/${launch.approvalId}/decision`, { decision: 'approve' }));
  ok(await launch.resume());
  ok(await agent.post(`/v1/actions/${noted.id}/outcome`, { status: 'failed' }));
  await world.reject(refused.approvalId, { assertion: { signature: 'kept' } });
  for (const reference of ['one', 'two'])
    ok(await admin.post(`/v1/orders/${order.id}/refunds`, { amountMinor: 150, reference }));
  ok(await admin.delete(`/v1/keys/${ok(await admin.post('/v1/keys', { role: 'auditor', name: 'Leaked' })).id}`));
  world.clock.advance(86_400);
  await world.work();
  return world;
}

t.test('promise 9, history is provable: a sound database has no fault, and each forced edit is named', async (t) => {
  const world = await startWithEverything(t);
  t.strictSame(await faultsOf(world), []);
  const [during] = await Promise.all([faultsOf(world), ...[1, 2, 3].map(() => buyWithApproval(world))]);
  t.strictSame(during, [], 'also during writes');

  const { db } = world.services;
  const swap = (column: string, from: string, to: string) => {
    const text = `replace(cast(${column} as text), '${from}', '${to}')`;
    return `${column} = ${db.engine.name === 'postgres' && column !== 'body' ? `cast(${text} as json)` : text}`;
  };
  const set = (table: string, where: string, column: string, from, to) =>
    [to, from].map((value) => `update ${table} set ${column} = ${value} where ${where}`);
  const rewrite = (table: string, where: string, column: string, from: string, to: string) =>
    [swap(column, from, to), swap(column, to, from)].map((change) => `update ${table} set ${change} where ${where}`);
  const remove = (table: string, where: string) => [
    [`create table set_aside as select * from ${table} where ${where}`, `delete from ${table} where ${where}`],
    [`insert into ${table} select * from set_aside`, 'drop table set_aside'],
  ];
  const bought = "reference = 'bought'";
  const edits: [unknown[], RegExp][] = [
    [
      set('approvals', bought, 'status', "'consumed'", "'approved'"),
      /Decision apr_\w+ differs from its events in: status/,
    ],
    [set('approvals', bought, 'amount_minor', 1000, 9000), /is not what its signature says/],
    [set('approvals', "reference = 'refused'", 'decision', "'rejected'", "'approved'"), /in: decision/],
    [rewrite('approvals', bought, 'subject', 'Marker', 'Golden'), /not the one in its digest/],
    [rewrite('approvals', bought, 'subject', 'items', 'lines'), /Decision apr_\w+ is malformed/],
    [rewrite('approvals', "kind = 'action'", 'subject', '5000', '6000'), /not the one in its digest/],
    [rewrite('approvals', "reference = 'refused'", 'assertion', 'kept', 'lost'), /in: assertionDigest/],
    [rewrite('orders', bought, 'purchase', ':100,', ':101,'), /Order ord_\w+ has prices that do not add up/],
    [set('orders', bought, 'refunded_minor', 300, 150), /does not show event \d+, order.refunded/],
    [set('orders', "reference = 'small'", 'refunded_minor', 0, 200), /in: refundedMinor/],
    [remove('orders', "reference = 'small'"), /Order ord_\w+ is missing/],
    [set('refunds', "reference = 'one'", 'amount_minor', 150, 15), /Refund .* in: amountMinor/],
    [rewrite('actions', "tool = 'note'", 'outcome', 'failed', 'succeeded'), /Action .* in: outcome/],
    [set('keys', "name = 'Leaked'", 'role', "'auditor'", "'admin'"), /Key .* in: role/],
    [set('wallet_entries', bought, 'balance_minor', 99_000, 99_999), /Ledger entry .* in: balanceMinor/],
    [remove('wallet_entries', bought), /Ledger entry ent_\w+ is missing/],
    [
      [
        `insert into wallet_entries values ('${world.accountId}', 99999, 'ent_gift', 'credit', 5, 500000, 'gift', null, '2027')`,
        "delete from wallet_entries where id = 'ent_gift'",
      ],
      /wallet_entries has 1 row that no event made: ent_gift/,
    ],
    [rewrite('events', 'seq = 100', 'body', '"cli"', '"app"'), /was edited.*\n.*Events 96 to 127 do not hash/],
    [set('events', 'seq = 100', 'type', "'account.updated'", "'other'"), /Event 100 was edited/],
    [remove('events', 'seq = 600'), /Event 600 is missing/],
    [remove('tree_nodes', 'height = 6 and position = 1'), /Events 64 to 127 do not hash to their stored node/],
  ];
  for (const [[edit, undo], words] of edits) {
    await tamper(world, ...[edit].flat());
    t.match((await faultsOf(world)).join('\n'), words, String(words));
    await tamper(world, ...[undo].flat());
  }
  t.strictSame(await faultsOf(world), [], 'and none is left once the edits are undone');

  await tamper(world, "update keys set revoked_at = null where name = 'Leaked'");
  t.match(await faultsOf(world), [/Key key_\w+ does not show event \d+, key.revoked/]);
});

t.test(
  'promise 9, history is provable: a database rewritten to agree with itself fails a kept checkpoint',
  async (t) => {
    const world = await startWorld(t);
    const { checkpoint } = ok(await world.admin.get('/v1/audit/checkpoint'));
    await world.agent.order(pens(1));
    t.strictSame(await faultsOf(world, { since: [checkpoint] }), []);

    await tamper(world, "update events set body = replace(body, 'Field Office', 'Head Office')");
    const tree = new GrowingTree();
    for (const event of await world.events()) tree.append(JSON.stringify(event));
    await tamper(world, `update log_heads set frontier = '${JSON.stringify(tree.frontier)}'`);
    t.strictSame(await faultsOf(world), []);
    t.match(await faultsOf(world, { since: [checkpoint] }), [/History was rewritten/]);
  },
);

t.test('promise 1, fail closed: a row edited to approved buys nothing, and its check says why', async (t) => {
  const world = await startWorld(t);
  const genuine = await buyWithApproval(world);
  const forged = await askFor(world.agent);
  const check = async ({ approvalId }) =>
    ((await readCheckedTrail(world.services, world.accountId, approvalId)) as any).check;
  t.has(await check(genuine), { signature: 'valid', isProven: true });
  t.strictSame(await check(forged), {
    signature: 'none',
    isProven: true,
    logSize: (await world.events()).length,
    faults: [],
  });

  await tamper(
    world,
    `update approvals set status = 'approved', decision = 'approved', approver = '${world.ownerId}',
      signed_approval = (select max(signed_approval) from approvals) where id = '${forged.approvalId}'`,
  );
  t.match(await forged.resume(), { status: 403, code: 'approval_invalid' });
  t.equal(await world.balance(), 99_000);
  t.match(await check(forged), {
    signature: 'invalid',
    faults: [/differs from its events in: decision, approver, status/],
  });

  await tamper(world, "update events set body = replace(body, 'email_link', 'passkey')");
  t.match(await check(genuine), { isProven: false, faults: [/in: method/] });
});
