import { type Account, type Agent, accountOf, agentById } from '../accounts/store.ts';
import { refuseAddress } from '../accounts/terms.ts';
import type { Books } from '../db/books.ts';
import type { Caller } from '../kernel/origin.ts';
import { Refusal } from '../kernel/refusal.ts';
import type { ApprovalKind } from '../schemas/approvals.ts';

/** An agent that may use a gate, as it stands under the lock. */
export interface Standing {
  account: Account;
  agent: Agent;
}

export async function admit(books: Books, caller: Caller, kind: ApprovalKind): Promise<Standing | Refusal> {
  const agent = (await books.one(agentById.of(caller.actor))) as Agent;
  const scope = `${kind}s` as const;
  if (!agent.scopes.includes(scope))
    return new Refusal('forbidden', `This agent lacks the scope "${scope}".`, { scope });
  const blocked = refuseAddress(agent, caller.address);
  if (blocked) return blocked;
  if (agent.suspended) return new Refusal('agent_suspended', 'An owner has suspended this agent.');
  if (agent.principalIds.length === 0)
    return new Refusal('no_principal', 'Nobody can approve for this agent. An owner must name a principal.');
  return { account: await accountOf(books, books.accountId), agent };
}
