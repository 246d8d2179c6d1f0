import type { VNode } from 'preact';
import { listPeople } from '../../accounts/lists.ts';
import { addPerson, removePerson } from '../../accounts/people.ts';
import { invalidField, Refusal } from '../../kernel/refusal.ts';
import { newPerson, type PersonRole } from '../../schemas/accounts.ts';
import { Badge, Card, Text } from '../../ui/components.tsx';
import { errorsByField } from '../../ui/read-form.ts';
import { doneUnless } from '../outcomes.ts';
import { type ConsolePage, owners } from '../page.ts';
import { Confirm, PostForm, Submit } from '../parts/forms.tsx';
import { Input, Tick, Ticks } from '../parts/inputs.tsx';
import { Lead, List, Pager, pageAsked } from '../parts/lists.tsx';
import { targetForm } from '../target-form.ts';

const roleWords: Record<PersonRole, { label: string; hint: string }> = {
  approver: { label: 'Approver', hint: 'Decides for the agents whose mandates name them.' },
  auditor: { label: 'Auditor', hint: 'Reads and exports the records, and changes nothing.' },
  owner: { label: 'Owner', hint: 'Changes agents, funds, people and settings.' },
};

function AddPerson(): VNode {
  return (
    <Card title="Add a person">
      <PostForm name="add">
        <div class="pair">
          <Input name="name" label="Name" required />
          <Input name="email" label="Email address" type="email" required />
        </div>
        <Ticks name="roles" legend="Roles">
          {Object.entries(roleWords).map(([role, words]) => (
            <Tick name="roles" value={role} {...words} checked={role === 'approver'} />
          ))}
        </Ticks>
        <Submit>Add the person</Submit>
      </PostForm>
    </Card>
  );
}

export const peoplePage: ConsolePage = {
  path: '/console/people',
  roles: owners,
  async show(visit) {
    const asked = pageAsked(visit);
    if (asked instanceof Refusal) return asked;
    const people = await listPeople(visit.services.db, visit.account.id, asked);
    return {
      title: 'People',
      lead: 'Open a person to help them add a passkey, or to end their sessions.',
      body: (
        <>
          <Card>
            <List
              label="People"
              rows={people.data}
              columns={[
                {
                  heading: 'Person',
                  cell: ({ id, name, email }) => (
                    <Lead href={id === visit.person.id ? '/security' : `/security/people/${id}`} under={email}>
                      <Text>{name}</Text>
                    </Lead>
                  ),
                },
                { heading: 'Roles', cell: ({ roles }) => roles.map((role) => roleWords[role].label).join(', ') },
                {
                  heading: 'Signs in with',
                  cell: ({ hasPasskey }) =>
                    hasPasskey ? <Badge tone="good">Passkey</Badge> : <Badge>Mailed link</Badge>,
                },
                {
                  heading: 'Change',
                  unseenHeading: true,
                  number: true,
                  cell: ({ id, name }) => (
                    <Confirm name="remove" target={id} verb="Remove" thing={<Text>{name}</Text>} compact>
                      They will no longer sign in or decide, and an agent that asks only them will be refused. Their
                      past decisions stay on record.
                    </Confirm>
                  ),
                },
              ]}
            />
            <Pager nextCursor={people.nextCursor} />
          </Card>
          <AddPerson />
        </>
      ),
    };
  },
  forms: {
    add: {
      async submit({ services, origin, path }, typed) {
        const roles = typed.ticked('roles', 'Choose at least one role.');
        const input = typed.check(newPerson, { name: typed.text('name'), email: typed.text('email'), roles });
        if (input instanceof Refusal) return input;
        const added = await services.writer.run(origin, (books) => addPerson(books, input));
        // The API names the other person by id, which means nothing here.
        const isTaken = added instanceof Refusal && errorsByField(added).email;
        return isTaken
          ? invalidField('email', 'Someone here already has this address.')
          : doneUnless(added, path, 'added');
      },
    },
    remove: targetForm('removed', removePerson),
  },
};
