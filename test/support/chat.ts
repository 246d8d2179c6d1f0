import { ok } from './api.ts';
import { startWorld } from './world.ts';

export const tools = {
  search: { title: 'Search', effect: 'read', risk: 'none' },
  note: { title: 'Save a note', effect: 'write', risk: 'durable', reversible: true, alwaysAsk: false },
  ticket: { title: 'Open a ticket', effect: 'write', risk: 'durable', reversible: true, plainYes: true },
  launch: {
    title: 'Launch',
    effect: 'write',
    risk: 'spend',
    reversible: true,
    alwaysAsk: false,
    plainYes: true,
    amountPath: '/budget/minor',
  },
  purge: {
    title: 'Delete contacts',
    effect: 'delete',
    risk: 'durable',
    reversible: true,
    alwaysAsk: false,
    countPath: '/ids',
  },
};

let references = 0;

export function call(tool: string, params = {}, fields = {}) {
  return { reference: `call-${++references}`, tool, params, ...fields };
}

export async function startWithTools(t, options = {}) {
  const world = await startWorld(t, options);
  for (const [name, settings] of Object.entries(tools)) ok(await world.admin.put(`/v1/tools/${name}`, settings));
  return world;
}

/** A conversation between the world's agent and its owner, as a host sees it. */
export async function openChat(world, host) {
  const { id } = ok(await host.post('/v1/conversations', { agentId: world.agent.id, principalId: world.ownerId }));
  const path = `/v1/conversations/${id}`;
  return {
    id,
    path,
    /** The agent proposes a call; the result can `resume` it. */
    async propose(tool: string, params = {}) {
      const request = call(tool, params, { conversationId: id });
      const { approvalId, approval } = (await world.agent.act(request)).body;
      return { approvalId, approval, resume: () => world.agent.act({ ...request, approvalId }) };
    },
    press: ({ approvalId }, decision: string) => host.post(`/v1/approvals/${approvalId}/decision`, { decision }),
    reply: (text: string, seen) =>
      host.post(`${path}/replies`, { text, approvalIds: seen.map(({ approvalId }) => approvalId) }),
    pending: async () => ok(await host.get(path)).pendingApprovals,
  };
}
