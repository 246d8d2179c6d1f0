import type { VNode } from 'preact';
import { agentById, agents } from '../../accounts/store.ts';
import { readPage } from '../../db/paging.ts';
import { Refusal } from '../../kernel/refusal.ts';
import { shorten } from '../../kernel/visible-text.ts';
import { budgetOf } from '../../mandates/budget.ts';
import { limitWants } from '../../mandates/limits.ts';
import { latestTally } from '../../mandates/tallies.ts';
import type { AgentView, Budget } from '../../schemas/agents.ts';
import { Badge, Card, Empty, Text } from '../../ui/components.tsx';
import { Button } from '../../ui/controls.tsx';
import { type ConsolePage, everyone, may, owners, readers } from '../page.ts';
import { Labelled, Lead, List, Pager, pageAsked } from '../parts/lists.tsx';
import { Money, TestBadge } from '../parts/values.tsx';
import { askingPerson } from '../store.ts';
import { LimitUse, limitUses, shareUsed } from './limit-use.tsx';

export function AgentState({ agent }: { agent: AgentView }): VNode {
  let state = <Badge tone="good">Active</Badge>;
  if (agent.principalIds.length === 0) state = <Badge tone="bad">Nobody to ask</Badge>;
  if (agent.suspended) state = <Badge tone="warn">Paused</Badge>;
  return (
    <>
      <TestBadge of={agent} /> {state}
    </>
  );
}

function nearestLimit(budget: Budget): VNode {
  const [nearest] = limitUses(budget).sort((a, b) => shareUsed(b) - shareUsed(a));
  return nearest ? <LimitUse use={nearest} /> : <span class="muted">No limit</span>;
}

export const agentsPage: ConsolePage = {
  path: '/console/agents',
  roles: everyone,
  async show(visit) {
    const { services, account, person, origin } = visit;
    const asked = pageAsked(visit);
    if (asked instanceof Refusal) return asked;
    const page = await readPage(services.db, agents, { ...asked, order: 'asc' }, (query) =>
      may(visit, readers) ? query.where({ accountId: account.id }) : askingPerson(person)(query),
    );
    const budgets = await services.writer.preview(origin, async (books) => {
      await books.load(
        page.data.flatMap((agent) => [
          agentById.of(agent.id),
          latestTally.of(agent.id),
          ...limitWants(account, agent, books.now),
        ]),
      );
      const found: Budget[] = [];
      for (const { id } of page.data) found.push((await budgetOf(books, id)) as Budget);
      return found;
    });
    if (budgets instanceof Refusal) return budgets;
    const isOwner = may(visit, owners);
    return {
      title: 'Agents',
      lead: may(visit, readers) ? 'Each one orders and acts under a written mandate.' : 'The agents that ask you.',
      buttons: isOwner && (
        <Button kind="primary" href="/console/agents/new">
          New agent
        </Button>
      ),
      body: (
        <Card>
          <List
            label="Agents"
            rows={budgets}
            columns={[
              {
                heading: 'Agent',
                cell: ({ id, name, mandate: { purpose } }) => (
                  <Lead href={`/console/agents/${id}`} under={purpose && <Text>{shorten(purpose, 70)}</Text>}>
                    <Text>{name}</Text>
                  </Lead>
                ),
              },
              {
                heading: 'Asks from',
                cell: ({ scopes, thresholdMinor }) => (
                  <Labelled as="Asks from">
                    {scopes.includes('write:confirm') ? 'Any amount' : <Money minor={thresholdMinor} />}
                  </Labelled>
                ),
              },
              { heading: 'Nearest limit', cell: nearestLimit },
              { heading: 'State', number: true, cell: (agent) => <AgentState agent={agent} /> },
            ]}
            empty={
              <Empty title="No agents yet">
                {isOwner ? 'Choose “New agent” to write a mandate and get a key.' : 'An owner can add one.'}
              </Empty>
            }
          />
          <Pager nextCursor={page.nextCursor} />
        </Card>
      ),
    };
  },
};
