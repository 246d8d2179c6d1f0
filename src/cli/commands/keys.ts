import type { Command } from 'commander';
import { issueKey, revokeKey } from '../../accounts/keys.ts';
import { listKeys } from '../../accounts/lists.ts';
import { validate } from '../../kernel/validate.ts';
import { visibleText } from '../../kernel/visible-text.ts';
import { newKey } from '../../schemas/accounts.ts';
import { type AccountOptions, accountOptions, withAccount } from '../account-scope.ts';
import { choose } from '../choose.ts';
import { accepted } from '../context.ts';
import { examples, localTime, print, shownOnce, table } from '../output.ts';
import { allPages } from '../paging.ts';

function list(options: AccountOptions): Promise<void> {
  return withAccount(options, async ({ db, account }) => {
    const all = await allPages((page) => listKeys(db, account.id, page));
    print(options, all, () =>
      table(
        ['Id', 'Role', 'Name', 'Created'],
        all.data.map(({ id, role, name, createdAt }) => [id, role, name, localTime(createdAt, account.timeZone)]),
      ),
    );
  });
}

function create(name: string, options: AccountOptions & { role: string }): Promise<void> {
  const input = accepted(validate(newKey, { name, role: options.role }), { name: '<name>', role: '--role' });
  return withAccount(options, async ({ change }) => {
    const issued = await change((books) => issueKey(books, input));
    print(options, issued, () => shownOnce(`The new ${issued.role} key (${issued.id})`, issued.key));
  });
}

function revoke(typed: string, options: AccountOptions): Promise<void> {
  return withAccount(options, async ({ db, account, change }) => {
    const { data } = await allPages((page) => listKeys(db, account.id, page));
    const { id } = choose(data, { noun: 'key', typed, option: '<key>' });
    const key = await change((books) => revokeKey(books, id));
    print(options, key, () => `Revoked the ${key.role} key ${visibleText(key.name)} (${key.id}).`);
  });
}

export function define(command: Command): void {
  accountOptions(command.command('list', { isDefault: true }).description('list the keys that work')).action(list);
  accountOptions(command.command('create <name>').description('create a key and show it once'))
    .requiredOption('--role <role>', "admin, auditor or host; an agent's key comes with the agent")
    .action(create);
  accountOptions(command.command('revoke <key>').description('stop a key at once, by id or name')).action(revoke);
  examples(command, 'keys create "Year-end audit" --role auditor', 'keys revoke "Year-end audit"');
}
