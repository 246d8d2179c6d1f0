import { type Command, Option } from 'commander';
import type { Person } from '../../accounts/store.ts';
import { plural, visibleText } from '../../kernel/visible-text.ts';
import { codeMinutes, issueEnrolment } from '../../signin/codes.ts';
import { issueSignInLink } from '../../signin/links.ts';
import { removeAllPasskeys } from '../../signin/passkeys/enrol-passkey.ts';
import { type AccountOptions, type AccountScope, accountOptions, withAccount } from '../account-scope.ts';
import { choosePerson } from '../choose.ts';
import { commandLine, examples, print } from '../output.ts';

interface Options extends AccountOptions {
  person?: string;
  enrol?: boolean;
  recover?: boolean;
  removePasskeys?: boolean;
}

type Task = (scope: AccountScope, person: Person, options: Options) => Promise<void>;

const lifetime = `It works once, within ${codeMinutes} minutes.`;

const printSignInLink: Task = async ({ services, change }, person, options) => {
  const name = visibleText(person.name);
  if (person.hasPasskey) {
    const recover = commandLine(`login --recover --person ${person.id}`);
    throw new Error(
      `${name} has a passkey, and signs in with it at ${services.config.publicUrl}/signin\nIf it is lost, run: ${recover}`,
    );
  }
  const { url, expiresAt } = await change((books) => issueSignInLink(books, services, person.id));
  print(
    options,
    { personId: person.id, url, expiresAt },
    () => `Open this link to sign in as ${name}. ${lifetime}\n\n  ${url}`,
  );
};

const printEnrolmentCode: Task = async ({ services, change }, person, options) => {
  const issued = await change((books) =>
    issueEnrolment(books, services, person.id, options.recover ? 'recover' : 'enrol'),
  );
  const aim = options.recover ? 'replace every passkey of' : 'add a passkey for';
  print(options, { personId: person.id, ...issued }, () =>
    [
      `Open this link to ${aim} ${visibleText(person.name)}. ${lifetime}`,
      `  ${issued.url}`,
      'Hand it over in person or by phone. Never mail it, or put it where an agent can read it.',
    ].join('\n\n'),
  );
};

const removePasskeys: Task = async ({ change }, person, options) => {
  const removed = await change((books) => removeAllPasskeys(books, person.id));
  print(
    options,
    { personId: person.id, removed },
    () => `Removed ${plural(removed, 'passkey')}. Mail alone can approve and sign in as ${visibleText(person.name)}.`,
  );
};

export function define(command: Command): void {
  accountOptions(command)
    .option('--person <id, name or email>', 'needed only when there are several people')
    .option('--enrol', 'print a link that adds a passkey')
    .addOption(new Option('--recover', "print a link that replaces all the person's passkeys").conflicts('enrol'))
    .addOption(
      new Option('--remove-passkeys', 'let mail alone approve and sign in again').conflicts(['enrol', 'recover']),
    )
    .action((options: Options) =>
      withAccount(options, async (scope) => {
        const person = await choosePerson(scope.db, scope.account.id, options.person);
        if (options.removePasskeys) return removePasskeys(scope, person, options);
        return (options.enrol || options.recover ? printEnrolmentCode : printSignInLink)(scope, person, options);
      }),
    );
  examples(command, 'login', 'login --enrol --person owner@example.com');
}
