import { type Agent, agentById, type Person, personById } from '../accounts/store.ts';
import type { Reader } from '../db/session.ts';
import { Refusal } from '../kernel/refusal.ts';

export interface Principal {
  agent: Agent;
  person: Person;
}

/** Asked at the moment of deciding, so that an old link is no use to someone who has been removed. */
export async function findPrincipal(
  reader: Pick<Reader, 'one'>,
  agentId: string,
  personId: string,
): Promise<Principal | Refusal> {
  const agent = await reader.one(agentById.of(agentId));
  const person = agent?.principalIds.includes(personId) ? await reader.one(personById.of(personId)) : undefined;
  if (agent && person && !person.removedAt) return { agent, person };
  return new Refusal('forbidden', "Only one of the agent's current principals can decide this.");
}
