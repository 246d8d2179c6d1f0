import { type Route, route } from '../http/route.ts';
import { notFound } from '../kernel/refusal.ts';
import { agent, agentChanges, agentWithKey, newAgent } from '../schemas/agents.ts';
import { byId, pageOf, pageQuery } from '../schemas/common.ts';
import type { Services } from '../services.ts';
import { createAgent, type MailPending, rotateAgentKey, updateAgent } from './agents.ts';
import { listAgents } from './lists.ts';
import { accountOf, agentById } from './store.ts';
import { agentView } from './terms.ts';

export function agentRoutes({ db, writer }: Services, mailPending: MailPending): Route[] {
  return [
    route({
      name: 'createAgent',
      method: 'post',
      path: '/v1/agents',
      summary: 'Make an agent and its key',
      roles: ['admin'],
      body: newAgent,
      statuses: [201],
      response: agentWithKey,
      handle: ({ caller, body }) => writer.run(caller, (books) => createAgent(books, body)),
    }),
    route({
      name: 'listAgents',
      method: 'get',
      path: '/v1/agents',
      summary: 'List agents',
      roles: ['admin', 'auditor'],
      query: pageQuery,
      response: pageOf(agent),
      handle: ({ caller, query }) => listAgents(db, caller.accountId, query),
    }),
    route({
      name: 'getAgent',
      method: 'get',
      path: '/v1/agents/:id',
      summary: 'Read an agent and its mandate',
      roles: ['admin', 'auditor'],
      params: byId,
      response: agent,
      async handle({ caller, params }) {
        const found = await db.own(caller.accountId, agentById.of(params.id));
        return found ? agentView(await accountOf(db, caller.accountId), found) : notFound('agent');
      },
    }),
    route({
      name: 'updateAgent',
      method: 'patch',
      path: '/v1/agents/:id',
      summary: 'Change or suspend an agent',
      roles: ['admin'],
      params: byId,
      body: agentChanges,
      response: agent,
      handle: ({ caller, params, body }) =>
        writer.run(caller, (books) => updateAgent(books, params.id, body, mailPending)),
    }),
    route({
      name: 'rotateAgentKey',
      method: 'post',
      path: '/v1/agents/:id/rotate-key',
      summary: "Replace an agent's key; the old one stops at once",
      roles: ['admin'],
      params: byId,
      statuses: [201],
      response: agentWithKey,
      handle: ({ caller, params }) => writer.run(caller, (books) => rotateAgentKey(books, params.id)),
    }),
  ];
}
