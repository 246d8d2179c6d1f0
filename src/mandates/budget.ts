import { type Account, type Agent, accountOf, agentById } from '../accounts/store.ts';
import { agentView } from '../accounts/terms.ts';
import type { Books } from '../db/books.ts';
import { notFound, type Refusal } from '../kernel/refusal.ts';
import type { Budget } from '../schemas/agents.ts';
import type { OrderView } from '../schemas/orders.ts';
import { balanceOf } from '../wallet/store.ts';
import { limitsOf } from './limits.ts';

export function fundingOf(account: Account, agent: Agent): OrderView['funding'] {
  return agent.test ? 'none' : account.funding;
}

/** An agent's mandate and what is left of it. Run it with `writer.preview`. */
export async function budgetOf(books: Books, agentId: string): Promise<Budget | Refusal> {
  const agent = await books.own(agentById.of(agentId));
  if (!agent) return notFound('agent');
  const account = await accountOf(books, books.accountId);
  return {
    ...agentView(account, agent),
    currency: account.currency,
    limits: await limitsOf(books, account, agent),
    balanceMinor: fundingOf(account, agent) === 'wallet' ? await balanceOf(books, account.id) : null,
  };
}
