import fc from 'fast-check';
import t from 'tap';
import { z } from 'zod';
import { ok } from '../support/api.ts';
import { call, openChat, tools } from '../support/chat.ts';
import { fromSchema } from '../support/from-schema.ts';
import { startServer } from '../support/server.ts';
import { addAccount, pens } from '../support/world.ts';

const secret = 'OnlyTheOtherAccountKnows';

/** An account with one of everything, and the ids of those things by the path that takes them. */
async function furnish(server, label) {
  const account = await addAccount(server, {
    account: { name: label, email: `${label}@example.com` },
    agent: { name: label },
  });
  const { admin, agent } = account;
  await admin.put('/v1/tools/note', { ...tools.note, title: label });
  await admin.put('/v1/catalog', { items: [{ sku: 'OWN-1', name: label, unitPriceMinor: 1 }] });
  const host = await account.addKey('host');
  const chat = await openChat(account, host);
  const ids = {
    orders: [ok(await agent.order(pens(1, { reference: label }))).id],
    approvals: [
      (await agent.order(pens(10, { reference: `${label} 2` }))).body.approvalId,
      (await chat.propose('shell', { label })).approvalId,
    ],
    actions: [ok(await agent.act(call('note', {}, { reference: label, conversationId: chat.id }))).id],
    conversations: [chat.id],
    agents: [(await account.addAgent({ name: label })).id],
    people: [
      ok(await admin.post('/v1/people', { email: `${label}2@example.com`, name: label, roles: ['approver'] })).id,
    ],
    keys: [ok(await admin.post('/v1/keys', { role: 'auditor', name: label })).id],
  };
  return {
    ...account,
    ids: { ...ids, decisions: ids.approvals },
    callers: { admin, agent, host, auditor: await account.addKey('auditor') },
  };
}

t.test(
  'promise 10, accounts are sealed: no generated request, by any role, crashes a route or reaches another account',
  async (t) => {
    const server = await startServer(t);
    const [ours, theirs] = [await furnish(server, 'ours'), await furnish(server, secret)];
    const theirLog = await theirs.events();
    const both = (pick) => [ours, theirs].flatMap(pick);
    const realValues = {
      agentId: both(({ agent }) => agent.id),
      approver: both(({ ownerId }) => ownerId),
      principalId: both(({ ownerId }) => ownerId),
      principalIds: both(({ ownerId }) => [[ownerId]]),
      approvalId: both(({ ids }) => ids.approvals),
      conversationId: both(({ ids }) => ids.conversations),
      correlationId: [theirLog.at(-1).correlationId, theirLog.at(-5).correlationId],
      currency: ['USD'],
      items: [pens(1).items, pens(10).items, [{ sku: 'NEW-1', name: 'New', unitPriceMinor: 1 }]],
      expectedTotalMinor: [100, 1000],
      tool: ['note', 'shell'],
      sku: ['OWN-1'],
      cursor: ['3'],
      email: ['new@example.com'],
      timeZone: ['Asia/Tokyo'],
    };

    const faults = [];
    const unreached = [];
    for (const [position, route] of server.app.routes.entries()) {
      const ids = both((account) => account.ids[route.path.split('/')[2]] ?? []);
      // A poll is never left waiting.
      const known = (name) => ({ ...realValues, id: ids, wait: [0] })[name] ?? [];
      const generate = (schema) =>
        schema
          ? fromSchema(z.toJSONSchema(schema, { io: 'input', unrepresentable: 'any' }), known)
          : fc.constant(undefined);
      const request = fc.record({
        params: generate(route.params),
        query: generate(route.query),
        body: generate(route.body),
      });
      const statuses = new Set();

      for (const [role, caller] of Object.entries({ ...ours.callers, nobody: server.api() })) {
        const numRuns = route.roles.includes(role) ? Number(process.env.RUNS ?? 14) : 1;
        for (const { params, query, body } of fc.sample(request, {
          seed: Number(process.env.SEED ?? 1) + position,
          numRuns,
        })) {
          const pathPart = (name) =>
            encodeURIComponent(
              String(JSON.stringify(params?.[name]) ?? 'x')
                .replace(/^"|"$/g, '')
                .replace(/^\.*$/, 'x'),
            );
          const search = new URLSearchParams(
            Object.entries(query ?? {}).map(([name, value]) => [
              name,
              name === 'wait' ? '0' : typeof value === 'string' ? value : JSON.stringify(value),
            ]),
          );
          const path = `${route.path.replace(/:(\w+)/g, (_, name) => pathPart(name))}?${search}`.slice(0, 8000);
          const reply = await caller.send(route.method.toUpperCase(), path, route.body && JSON.stringify(body));
          statuses.add(reply.status);
          if (reply.status >= 500 || reply.text.includes(secret) || reply.text.includes(theirs.accountId))
            faults.push({ role, path, body, reply: reply.text });
        }
      }
      if ([...statuses].every((status) => [400, 401, 403].includes(status))) unreached.push(route.name);
    }
    t.strictSame(faults, []);
    t.strictSame(await theirs.events(), theirLog);
    t.ok(unreached.length < server.app.routes.length / 10, `nearly every route got past validation; not: ${unreached}`);
  },
);
