import { budgetOf } from '../mandates/budget.ts';
import { mandateWords } from '../mandates/mandate-words.ts';
import type { AgentView, Budget, Limits } from '../schemas/agents.ts';
import type { AccountScope } from './account-scope.ts';
import { activePeople } from './choose.ts';
import { accepted } from './context.ts';
import { fields, table } from './output.ts';

const limitLabels: [keyof Limits, string][] = [
  ['daily', 'Today'],
  ['rolling', 'Rolling'],
  ['unattended', 'Unattended, 24 hours'],
];

export function agentStatus({ suspended, principalIds, test }: AgentView): string {
  const status = suspended ? 'suspended' : principalIds.length === 0 ? 'no principal' : 'active';
  return test ? `${status}, test` : status;
}

export async function readBudget({ services, origin }: AccountScope, agentId: string): Promise<Budget> {
  return accepted(await services.writer.preview(origin, (books) => budgetOf(books, agentId)));
}

function section(title: string, sentences: string[]): string {
  return sentences.length === 0 ? '' : [title, ...sentences].join('\n  ');
}

/** The mandate in plain words, and what is left of each limit. */
export async function describeAgent(scope: AccountScope, agentId: string): Promise<string> {
  const { db, account, money } = scope;
  const agent = await readBudget(scope, agentId);
  const principals = (await activePeople(db, account.id)).filter(({ id }) => agent.principalIds.includes(id));
  const { may, asks, never } = mandateWords(agent, account.currency);
  const used = limitLabels.flatMap(([limit, label]) => {
    const use = agent.limits[limit];
    return use ? [[label, money(use.limitMinor), money(use.spentMinor), money(use.remainingMinor)]] : [];
  });
  return [
    fields({
      Agent: agent.id,
      Name: agent.name,
      Status: agentStatus(agent),
      Principals: principals.map(({ email }) => email).join(', ') || null,
      Purpose: agent.mandate.purpose ?? undefined,
    }),
    section('What it may do', may),
    section('It asks a person', asks),
    section('It never goes past', never),
    table(['Spending', 'Limit>', 'Spent>', 'Left>'], used, ''),
  ]
    .filter(Boolean)
    .join('\n\n');
}
