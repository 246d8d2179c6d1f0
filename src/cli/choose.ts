import { type Account, type Agent, accounts, agents, everyPerson, type Person } from '../accounts/store.ts';
import type { Reader } from '../db/session.ts';
import { visibleText } from '../kernel/visible-text.ts';

interface Named {
  id: string;
  name: string;
  email?: string;
}

interface Wanted {
  noun: string;
  /** An id, a name or an email address. */
  typed: string | undefined;
  /** How to name one, such as `--account`. */
  option: string;
}

const choicesShown = 20;

function listChoices(choices: Named[]): string {
  const lines = choices.slice(0, choicesShown).map(({ id, name, email }) => `${id}  ${visibleText(email ?? name)}`);
  if (choices.length > choicesShown) lines.push(`and ${choices.length - choicesShown} more`);
  return lines.map((line) => `\n  ${line}`).join('');
}

/** The one that was named, or the only one there is. An id wins over a name that copies it. */
export function choose<Choice extends Named>(choices: Choice[], { noun, typed, option }: Wanted): Choice {
  const isTyped = (text?: string): boolean => typed === undefined || text?.toLowerCase() === typed.toLowerCase();
  const [match, ...others] =
    [
      choices.filter(({ id }) => id === typed),
      choices.filter(({ email }) => isTyped(email)),
      choices.filter(({ name }) => isTyped(name)),
    ].find((matches) => matches.length > 0) ?? [];
  if (match && others.length === 0) return match;
  if (match) {
    const choicesLeft = listChoices([match, ...others]);
    throw new Error(`More than one ${noun} fits. Give one of these ids as ${option}:${choicesLeft}`);
  }
  if (choices.length === 0) throw new Error(`There is no ${noun} yet.`);
  throw new Error(`There is no ${noun} "${visibleText(typed ?? '')}". Choose from:${listChoices(choices)}`);
}

export async function chooseAccount(db: Reader, typed?: string): Promise<Account> {
  const all = await db.rows(accounts, (query) => query.orderBy('createdAt'));
  if (all.length === 0) {
    throw new Error('There is no account yet. Run "countersign init", or check COUNTERSIGN_DATA_DIR.');
  }
  return choose(all, { noun: 'account', typed, option: '--account' });
}

export async function activePeople(db: Reader, accountId: string): Promise<Person[]> {
  return (await everyPerson(db, accountId)).filter(({ removedAt }) => !removedAt);
}

export async function choosePerson(
  db: Reader,
  accountId: string,
  typed?: string,
  option = '--person',
): Promise<Person> {
  return choose(await activePeople(db, accountId), { noun: 'person', typed, option });
}

export async function chooseAgent(db: Reader, accountId: string, typed?: string, option = '--agent'): Promise<Agent> {
  const all = await db.rows(agents, (query) => query.where({ accountId }).orderBy('seq'));
  return choose(all, { noun: 'agent', typed, option });
}
