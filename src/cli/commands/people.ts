import type { Command } from 'commander';
import { listPeople } from '../../accounts/lists.ts';
import { addPerson, removePerson } from '../../accounts/people.ts';
import { agents } from '../../accounts/store.ts';
import { validate } from '../../kernel/validate.ts';
import { visibleText } from '../../kernel/visible-text.ts';
import { newPerson } from '../../schemas/accounts.ts';
import { type AccountOptions, accountOptions, withAccount } from '../account-scope.ts';
import { choosePerson } from '../choose.ts';
import { accepted } from '../context.ts';
import { examples, print, table, yesOrNo } from '../output.ts';
import { allPages } from '../paging.ts';
import { collectWords } from '../typed-options.ts';

const optionNames = { email: '<email>', name: '--name', roles: '--role' };

function list(options: AccountOptions): Promise<void> {
  return withAccount(options, async ({ db, account }) => {
    const all = await allPages((page) => listPeople(db, account.id, page));
    print(options, all, () =>
      table(
        ['Id', 'Name', 'Email', 'Roles', 'Passkey'],
        all.data.map(({ id, name, email, roles, hasPasskey }) => [
          id,
          name,
          email,
          roles.join(', '),
          yesOrNo(hasPasskey),
        ]),
      ),
    );
  });
}

function add(email: string, options: AccountOptions & { name: string; role?: string[] }): Promise<void> {
  const typed = { email, name: options.name, roles: options.role ?? ['approver'] };
  const input = accepted(validate(newPerson, typed), optionNames);
  return withAccount(options, async ({ change }) => {
    const person = await change((books) => addPerson(books, input), optionNames);
    print(options, person, () => `Added ${person.email} (${person.id}) as ${person.roles.join(', ')}.`);
  });
}

function remove(typed: string, options: AccountOptions): Promise<void> {
  return withAccount(options, async ({ db, account, change }) => {
    const { id } = await choosePerson(db, account.id, typed, '<person>');
    const all = await db.rows(agents, (query) => query.where({ accountId: account.id }).orderBy('seq'));
    const orphans = all.filter(({ principalIds }) => principalIds.length === 1 && principalIds[0] === id);
    const person = await change((books) => removePerson(books, id));
    print(options, person, () =>
      [
        `Removed ${person.email}.`,
        ...orphans.map(({ name }) => `${visibleText(name)} now has no principal, and is refused until it has one.`),
      ].join('\n'),
    );
  });
}

export function define(command: Command): void {
  accountOptions(command.command('list', { isDefault: true }).description('list people and their roles')).action(list);
  accountOptions(command.command('add <email>').description('add a person'))
    .requiredOption('--name <name>', 'as decision records will show it')
    .option('--role <role>', 'owner, approver or auditor; repeat for several (default: approver)', collectWords)
    .action(add);
  accountOptions(command.command('remove <person>').description('remove a person, by id, email or name')).action(
    remove,
  );
  examples(
    command,
    'people add manager@example.com --name "Office manager"',
    'people add books@example.com --name Bookkeeper --role auditor',
    'people remove manager@example.com',
  );
}
