import type { VNode } from 'preact';
import { issueKey, revokeKey } from '../../accounts/keys.ts';
import { listKeys } from '../../accounts/lists.ts';
import { invalidField, Refusal } from '../../kernel/refusal.ts';
import { type KeyView, newKey } from '../../schemas/accounts.ts';
import { Badge, Card, Empty, Text } from '../../ui/components.tsx';
import { type ConsolePage, owners } from '../page.ts';
import { Confirm, PostForm, Submit } from '../parts/forms.tsx';
import { Input, Tick, Ticks } from '../parts/inputs.tsx';
import { Lead, List, Pager, pageAsked } from '../parts/lists.tsx';
import { ShownOnce, When } from '../parts/values.tsx';
import { keysOfAccount } from '../store.ts';
import { targetForm } from '../target-form.ts';

const roleWords: Record<KeyView['role'], { label: string; hint: string }> = {
  auditor: { label: 'Auditor', hint: 'It reads decisions, orders, the wallet and the log.' },
  host: { label: 'Host', hint: 'It lets your own chat app pass on a signed-in person’s decisions.' },
  admin: { label: 'Admin', hint: 'It can change everything in the account.' },
  agent: { label: 'Agent', hint: 'It orders and acts under a mandate.' },
};

function IssueKey(): VNode {
  return (
    <Card title="Make a key">
      <PostForm name="issue">
        <div class="pair">
          <Input name="name" label="Name" hint="Where it will be used." required />
        </div>
        <Ticks name="role" legend="Role">
          {(['auditor', 'host', 'admin'] as const).map((role) => (
            <Tick name="role" type="radio" value={role} {...roleWords[role]} checked={role === 'auditor'} />
          ))}
        </Ticks>
        <Submit>Make the key</Submit>
      </PostForm>
    </Card>
  );
}

export const keysPage: ConsolePage = {
  path: '/console/keys',
  roles: owners,
  async show(visit) {
    const asked = pageAsked(visit);
    if (asked instanceof Refusal) return asked;
    const keys = await listKeys(visit.services.db, visit.account.id, asked);
    return {
      title: 'API keys',
      lead: 'An agent’s key comes with the agent. Never give it any other.',
      body: (
        <>
          <Card>
            <List
              label="Keys"
              rows={keys.data}
              columns={[
                {
                  heading: 'Key',
                  cell: ({ name, agentId }) => (
                    <Lead href={agentId ? `/console/agents/${agentId}` : undefined}>
                      <Text>{name}</Text>
                    </Lead>
                  ),
                },
                { heading: 'Role', cell: ({ role }) => <Badge>{roleWords[role].label}</Badge> },
                { heading: 'Issued', cell: ({ createdAt }) => <When at={createdAt} /> },
                {
                  heading: 'Change',
                  unseenHeading: true,
                  number: true,
                  cell: ({ id, name }) => (
                    <Confirm name="revoke" target={id} verb="Revoke" thing={<Text>{name}</Text>} compact>
                      Whatever uses this key stops working at once.
                    </Confirm>
                  ),
                },
              ]}
              empty={<Empty title="No key is in use">Make one below for a program that needs the API.</Empty>}
            />
            <Pager nextCursor={keys.nextCursor} />
          </Card>
          <IssueKey />
        </>
      ),
    };
  },
  forms: {
    issue: {
      async submit({ services, origin, path }, typed) {
        const input = typed.check(newKey, { name: typed.text('name'), role: typed.text('role') });
        if (input instanceof Refusal) return input;
        const issued = await services.writer.run(origin, async (books) => {
          // This is also what keeps a form that is sent twice from making two.
          const keys = await books.all(keysOfAccount.of(books.accountId));
          const isTaken = keys.some(({ name, revokedAt }) => name === input.name && !revokedAt);
          return isTaken ? invalidField('name', 'A key in use already has this name.') : issueKey(books, input);
        });
        if (issued instanceof Refusal) return issued;
        const body = (
          <div class="narrow">
            <ShownOnce secret={issued.key}>{roleWords[issued.role].hint} Never give it to an agent.</ShownOnce>
          </div>
        );
        return { title: issued.name, back: [path, 'API keys'], body };
      },
    },
    revoke: targetForm('revoked', revokeKey),
  },
};
