import { createAgent, updateAgent } from '../../accounts/agents.ts';
import { type Agent, agentById, agentsOfAccount, everyPerson } from '../../accounts/store.ts';
import { mailPending } from '../../approvals/notices.ts';
import { invalidField, notFound, Refusal } from '../../kernel/refusal.ts';
import { type AgentChanges, agentChanges, newAgent } from '../../schemas/agents.ts';
import { Card } from '../../ui/components.tsx';
import { changed, freshChanges, versionOf } from '../edits.ts';
import { doneUnless } from '../outcomes.ts';
import { type ConsolePage, owners } from '../page.ts';
import { PostForm, Submit } from '../parts/forms.tsx';
import { Tick } from '../parts/inputs.tsx';
import type { TypedForm } from '../typed-form.ts';
import { AgentFields, blankAgent } from './agent-form.tsx';
import { agentKeyScreen } from './connection.tsx';
import { readAgent } from './read-agent.ts';

export const newAgentPage: ConsolePage = {
  path: '/console/agents/new',
  roles: owners,
  show: async ({ services, account, person }) => ({
    title: 'New agent',
    back: ['/console/agents', 'Agents'],
    body: (
      <div class="narrow">
        <PostForm name="create">
          <AgentFields agent={blankAgent(person)} people={await everyPerson(services.db, account.id)} />
          <Card>
            <Tick
              name="test"
              label="This is a test agent"
              hint="It has a tenth of the threshold and never touches the wallet. This cannot be changed later."
            />
          </Card>
          <Submit>Create the agent</Submit>
        </PostForm>
      </div>
    ),
  }),
  forms: {
    create: {
      async submit(visit, typed) {
        const input = typed.check(newAgent, { ...readAgent(typed, blankAgent(visit.person)), test: typed.has('test') });
        if (input instanceof Refusal) return input;
        const agent = await visit.services.writer.run(visit.origin, async (books) => {
          // This is also what keeps a form that is sent twice from making two.
          const isTaken = (await books.all(agentsOfAccount.of(books.accountId))).some(
            ({ name }) => name === input.name,
          );
          return isTaken ? invalidField('name', 'An agent already has this name.') : createAgent(books, input);
        });
        return agent instanceof Refusal ? agent : agentKeyScreen(visit, agent);
      },
    },
  },
};

function changesTo(agent: Agent, typed: TypedForm): AgentChanges | Refusal {
  const input = typed.check(agentChanges, readAgent(typed, agent));
  if (input instanceof Refusal) return input;
  const { mandate = {}, ...settings } = input;
  const mandateChanges = changed(mandate, agent.mandate);
  return { ...changed(settings, agent), ...(Object.keys(mandateChanges).length > 0 && { mandate: mandateChanges }) };
}

export const editAgentPage: ConsolePage = {
  path: '/console/agents/:id/edit',
  roles: owners,
  async show({ services: { db }, account, id }) {
    const agent = await db.own(account.id, agentById.of(id));
    if (!agent) return notFound('agent');
    return {
      title: 'Edit the mandate',
      back: [`/console/agents/${agent.id}`, agent.name],
      body: (
        <div class="narrow">
          <PostForm name="save" target={versionOf(agent)}>
            <AgentFields agent={agent} people={await everyPerson(db, account.id)} />
            <Submit>Save the mandate</Submit>
          </PostForm>
        </div>
      ),
    };
  },
  forms: {
    save: {
      async submit({ services, origin, id }, typed) {
        const saved = await services.writer.run(origin, async (books) => {
          const agent = await books.own(agentById.of(id));
          if (!agent) return notFound('agent');
          const changes = freshChanges(typed, agent, changesTo(agent, typed));
          if (!changes || changes instanceof Refusal) return changes;
          return updateAgent(books, id, changes, mailPending);
        });
        return doneUnless(saved, `/console/agents/${id}`, 'saved');
      },
    },
  },
};
