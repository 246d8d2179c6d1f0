import type { VNode } from 'preact';
import { rotateAgentKey, updateAgent } from '../../accounts/agents.ts';
import { agentById, everyPerson, type Key, latestKeyOfAgent } from '../../accounts/store.ts';
import { mailPending } from '../../approvals/notices.ts';
import { notFound, Refusal } from '../../kernel/refusal.ts';
import { budgetOf } from '../../mandates/budget.ts';
import { mandateWords, oneOf } from '../../mandates/mandate-words.ts';
import type { Budget } from '../../schemas/agents.ts';
import { Card, Notice, Text } from '../../ui/components.tsx';
import { Button } from '../../ui/controls.tsx';
import { doneUnless } from '../outcomes.ts';
import { type ConsoleForm, type ConsolePage, everyone, may, owners, readers } from '../page.ts';
import { Confirm, PostForm } from '../parts/forms.tsx';
import { When } from '../parts/values.tsx';
import { useVisit } from '../parts/visit-context.ts';
import { agentKeyScreen } from './connection.tsx';
import { dailySpend } from './daily-spend.ts';
import { LimitUse, limitUses } from './limit-use.tsx';
import { AgentState } from './list-page.tsx';
import { SpendChart } from './spend-chart.tsx';

function MandateCard({ agent, principals }: { agent: Budget; principals: string[] }): VNode {
  const words = mandateWords(agent, agent.currency);
  const parts: [string, string[]][] = [
    ['What it may do', words.may],
    [`When it asks ${oneOf(principals)}`, words.asks],
    ['What it can never pass', words.never],
  ];
  return (
    <Card title="Mandate">
      {parts.map(([heading, sentences]) => (
        <div class="stack tight">
          <h3>{heading}</h3>
          <ul>
            {(sentences.length > 0 ? sentences : ['No hard limit is set.']).map((sentence) => (
              <li>{sentence}</li>
            ))}
          </ul>
        </div>
      ))}
    </Card>
  );
}

function KeyCard({ agentKey }: { agentKey: Key }): VNode {
  const { id, createdAt, revokedAt } = agentKey;
  const replace = may(useVisit(), owners) && (
    <Confirm name="rotate-key" target={id} verb="Replace" thing="the key" compact>
      The old key stops working at once. The agent can do nothing until you give it the new one.
    </Confirm>
  );
  return (
    <Card title="Key" aside={replace}>
      <p class="muted">
        {revokedAt ? 'Revoked' : 'Issued'} <When at={revokedAt ?? createdAt} />
        {revokedAt && '. Replace it to let the agent in again.'}
      </p>
    </Card>
  );
}

function suspension(suspended: boolean): ConsoleForm {
  return {
    mailIsEnough: suspended,
    async submit({ services, origin, id, path }) {
      const agent = await services.writer.run(origin, (books) => updateAgent(books, id, { suspended }, mailPending));
      return doneUnless(agent, path, suspended ? 'paused' : 'resumed');
    },
  };
}

export const agentPage: ConsolePage = {
  path: '/console/agents/:id',
  roles: everyone,
  async show(visit) {
    const { services, account, person, origin, id } = visit;
    const found = await services.writer.preview(origin, async (books) => {
      const agent = await budgetOf(books, id);
      if (agent instanceof Refusal) return agent;
      if (!may(visit, readers) && !agent.principalIds.includes(person.id)) return notFound('agent');
      const key = (await books.one(latestKeyOfAgent.of(id))) as Key;
      return { agent, key, days: await dailySpend(books, id, account.timeZone) };
    });
    if (found instanceof Refusal) return found;
    const { agent, key, days } = found;
    const people = await everyPerson(services.db, account.id);
    const principals = people.filter((one) => agent.principalIds.includes(one.id)).map(({ name }) => name);
    const uses = limitUses(agent);
    return {
      title: agent.name,
      back: ['/console/agents', 'Agents'],
      lead: (
        <>
          <AgentState agent={agent} /> {agent.mandate.purpose && <Text>{agent.mandate.purpose}</Text>}
        </>
      ),
      buttons: may(visit, owners) && (
        <>
          <PostForm name={agent.suspended ? 'resume' : 'pause'}>
            <Button>{agent.suspended ? 'Resume' : 'Pause'}</Button>
          </PostForm>
          <Button kind="primary" href={`${visit.path}/edit`}>
            Edit the mandate
          </Button>
        </>
      ),
      body: (
        <>
          {principals.length === 0 && (
            <Notice tone="warn" title="It has nobody to ask">
              Everything that it sends is refused until an owner names an approver in its mandate.
            </Notice>
          )}
          <Card title={`Spend in the last ${days.length} days`}>
            <SpendChart days={days} currency={account.currency} />
          </Card>
          <div class="columns">
            <MandateCard agent={agent} principals={principals} />
            <div class="stack">
              <Card title="Limits used">
                {uses.map((use) => (
                  <LimitUse use={use} />
                ))}
                {uses.length === 0 && <p class="muted">It has no daily, rolling or unattended limit.</p>}
              </Card>
              <KeyCard agentKey={key} />
              {may(visit, readers) && (
                <div class="row">
                  <Button href={`/console/orders?agentId=${id}`}>Its orders</Button>
                  <Button href={`/console/decisions?agentId=${id}`}>Its decisions</Button>
                </div>
              )}
            </div>
          </div>
        </>
      ),
    };
  },
  forms: {
    pause: suspension(true),
    resume: suspension(false),
    'rotate-key': {
      async submit(visit, typed) {
        const agent = await visit.services.writer.run(visit.origin, async (books) => {
          if (!(await books.own(agentById.of(visit.id)))) return notFound('agent');
          // Otherwise reloading the page that shows the new key would revoke it.
          const isCurrent = (await books.one(latestKeyOfAgent.of(visit.id)))?.id === typed.target();
          const detail = 'That key has already been replaced. If you did not copy the new one, replace it again.';
          return isCurrent ? rotateAgentKey(books, visit.id) : new Refusal('already_decided', detail);
        });
        return agent instanceof Refusal ? agent : agentKeyScreen(visit, agent);
      },
    },
  },
};
