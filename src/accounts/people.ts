import type { Books } from '../db/books.ts';
import { newId } from '../kernel/ids.ts';
import { invalidField, notFound, Refusal } from '../kernel/refusal.ts';
import type { NewPerson, PersonView } from '../schemas/accounts.ts';
import { agents, agentsOfAccount, type Person, people, peopleOfAccount, personById } from './store.ts';

async function activePeople(books: Books): Promise<Person[]> {
  return (await books.all(peopleOfAccount.of(books.accountId))).filter((person) => !person.removedAt);
}

export async function addPerson(books: Books, { email, name, roles }: NewPerson): Promise<PersonView | Refusal> {
  const twin = (await activePeople(books)).find((person) => person.email.toLowerCase() === email.toLowerCase());
  if (twin) return invalidField('email', `${twin.id} already has this address.`);
  const id = newId('per');
  const distinctRoles = [...new Set(roles)];
  const seq = books.record('person.added', { personId: id, roles: distinctRoles });
  const { accountId, now } = books;
  return personView(
    books.put(people, {
      id,
      accountId,
      seq,
      email,
      name,
      roles: distinctRoles,
      hasPasskey: false,
      createdAt: now,
      removedAt: null,
    }),
  );
}

export async function removePerson(books: Books, personId: string): Promise<PersonView | Refusal> {
  const person = await books.own(personById.of(personId));
  if (!person) return notFound('person');
  if (person.removedAt) return personView(person);
  const owners = (await activePeople(books)).filter(({ roles }) => roles.includes('owner'));
  if (owners.length === 1 && owners[0]?.id === personId) {
    return new Refusal('forbidden', 'This is the last owner. Add another owner first.');
  }

  books.record('person.removed', { personId });
  for (const agent of await books.all(agentsOfAccount.of(books.accountId))) {
    if (!agent.principalIds.includes(personId)) continue;
    const principalIds = agent.principalIds.filter((id) => id !== personId);
    books.put(agents, { ...agent, principalIds });
    books.record('agent.updated', { agentId: agent.id, changes: { principalIds } });
  }
  return personView(books.put(people, { ...person, removedAt: books.now }));
}

export function personView({ accountId: _, seq: __, ...view }: Person): PersonView {
  return view;
}
