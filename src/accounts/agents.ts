import type { Books } from '../db/books.ts';
import { digestOf } from '../kernel/digest.ts';
import { newId } from '../kernel/ids.ts';
import { invalidField, notFound, type Refusal } from '../kernel/refusal.ts';
import type { AgentChanges, AgentView, AgentWithKey, NewAgent } from '../schemas/agents.ts';
import { issueKey, revokeKey } from './keys.ts';
import { type Agent, accountOf, agentById, agents, latestKeyOfAgent, personById } from './store.ts';
import { agentView, defaultMandate } from './terms.ts';

/** Tells principals who have just been added about what is waiting for them. */
export type MailPending = (books: Books, agentId: string, personIds: string[]) => Promise<void>;

async function refusePrincipals(books: Books, personIds: string[]): Promise<Refusal | undefined> {
  await books.load(personIds.map((id) => personById.of(id)));
  for (const [position, id] of personIds.entries()) {
    const person = await books.own(personById.of(id));
    const path = `principalIds[${position}]`;
    if (!person || person.removedAt) return invalidField(path, 'There is no such person.');
    if (!person.roles.includes('approver')) return invalidField(path, 'A principal needs the approver role.');
  }
}

/** Recipients are often people, whom the log never names; their list is recorded by its digest. */
function forTheLog(settings: AgentChanges): Record<string, unknown> {
  const recipients = settings.mandate?.recipients;
  return recipients
    ? { ...settings, mandate: { ...settings.mandate, recipients: { digest: digestOf(recipients) } } }
    : settings;
}

export async function createAgent(books: Books, input: NewAgent): Promise<AgentWithKey | Refusal> {
  const refusal = await refusePrincipals(books, input.principalIds);
  if (refusal) return refusal;
  const id = newId('agt');
  const settings = {
    name: input.name,
    principalIds: [...new Set(input.principalIds)],
    approvalThresholdMinor: input.approvalThresholdMinor ?? null,
    mandate: { ...defaultMandate, ...input.mandate },
    scopes: input.scopes ?? ['orders', 'actions'],
    test: input.test ?? false,
  };
  const seq = books.record('agent.created', { agentId: id, ...forTheLog(settings) });
  const agent = books.put(agents, {
    id,
    accountId: books.accountId,
    seq,
    ...settings,
    suspended: false,
    createdAt: books.now,
  });
  return withNewKey(books, agent);
}

export async function updateAgent(
  books: Books,
  agentId: string,
  changes: AgentChanges,
  mailPending: MailPending,
): Promise<AgentView | Refusal> {
  const before = await books.own(agentById.of(agentId));
  if (!before) return notFound('agent');
  const refusal = await refusePrincipals(books, changes.principalIds ?? []);
  if (refusal) return refusal;

  const principalIds = [...new Set(changes.principalIds ?? before.principalIds)];
  const agent = books.put(agents, {
    ...before,
    ...changes,
    principalIds,
    mandate: { ...before.mandate, ...changes.mandate },
  });
  books.record('agent.updated', { agentId, changes: forTheLog(changes) });
  const added = principalIds.filter((id) => !before.principalIds.includes(id));
  if (added.length > 0) await mailPending(books, agentId, added);
  return agentView(await accountOf(books, books.accountId), agent);
}

/** The old key stops working in the same commit. */
export async function rotateAgentKey(books: Books, agentId: string): Promise<AgentWithKey | Refusal> {
  const agent = await books.own(agentById.of(agentId));
  if (!agent) return notFound('agent');
  const old = await books.one(latestKeyOfAgent.of(agentId));
  if (old) await revokeKey(books, old.id);
  return withNewKey(books, agent);
}

async function withNewKey(books: Books, agent: Agent): Promise<AgentWithKey> {
  const { key } = issueKey(books, { role: 'agent', name: agent.name }, agent.id);
  return { ...agentView(await accountOf(books, books.accountId), agent), key };
}
