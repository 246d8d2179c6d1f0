import { type Route, route } from '../http/route.ts';
import { budget } from '../schemas/agents.ts';
import { byId } from '../schemas/common.ts';
import type { Services } from '../services.ts';
import { budgetOf } from './budget.ts';

export function budgetRoutes({ writer }: Services): Route[] {
  return [
    route({
      name: 'getOwnBudget',
      method: 'get',
      path: '/v1/me',
      summary: "Read the calling agent's mandate and what is left of each limit",
      roles: ['agent'],
      response: budget,
      handle: ({ caller }) => writer.preview(caller, (books) => budgetOf(books, caller.actor)),
    }),
    route({
      name: 'getAgentBudget',
      method: 'get',
      path: '/v1/agents/:id/budget',
      summary: "Read an agent's mandate and what is left of each limit",
      roles: ['admin', 'auditor'],
      params: byId,
      response: budget,
      handle: ({ caller, params }) => writer.preview(caller, (books) => budgetOf(books, params.id)),
    }),
  ];
}
