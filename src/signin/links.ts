import type { Person } from '../accounts/store.ts';
import type { Books } from '../db/books.ts';
import type { Config } from '../kernel/config.ts';
import { invalidField, Refusal } from '../kernel/refusal.ts';
import { queueMail } from '../mail/outbox.ts';
import type { Services } from '../services.ts';
import type { Keyring } from '../signing/keyring.ts';
import { addCode, findCode, type IssuedCode, revealCode, signInPurposes, voidCodes } from './codes.ts';
import { startSession } from './sessions.ts';
import { codesOfPerson } from './store.ts';

const mostOpenLinks = 3;

export function whereMailGoes({ smtpUrl }: Config): string {
  return smtpUrl
    ? 'It can take a minute. Look in your spam folder too.'
    : 'No mail server is set, so it is a file in mail/ in the data folder. The server has logged its path.';
}

/** Past a few unused links it sends nothing and says nothing, so a stranger can neither flood an inbox nor tell. */
export async function mailSignInLink(
  books: Books,
  keyring: Keyring,
  personId: string,
  returnTo: string | null,
): Promise<void> {
  await voidCodes(books, personId, ({ expiresAt }) => expiresAt <= books.now);
  const open = (await books.all(codesOfPerson.of(personId))).filter(({ purpose }) => purpose === 'mail');
  if (open.length >= mostOpenLinks) return;
  const { id } = addCode(books, keyring, { personId, purpose: 'mail', returnTo });
  queueMail(books, { kind: 'sign_in', personId, subjectId: id });
}

export const passkeyNeeded = new Refusal('forbidden', 'You have a passkey, so signing in needs it.');
export const deadLink = new Refusal('not_found', 'That link has expired, has been used or was cut short.');

/** For the operator, who hands it over. */
export function issueSignInLink(books: Books, services: Services, personId: string): IssuedCode {
  books.record('session.link_issued', { personId });
  return revealCode(services, addCode(books, services.keyring, { personId, purpose: 'cli', returnTo: null }));
}

function hasAddress(person: Person, typed: string): boolean {
  return person.email.toLowerCase() === typed.trim().toLowerCase();
}

/** Gives the session's secret. A mailed link also takes the typed address, so that a scanner cannot use it up. */
export async function redeemSignInLink(
  books: Books,
  keyring: Keyring,
  secret: string,
  email: string,
): Promise<string | Refusal> {
  const held = await findCode(books, keyring, { secret, purposes: signInPurposes, now: books.now });
  if (!held) return deadLink;
  const { code, person } = held;
  if (person.hasPasskey) return passkeyNeeded;
  const isMailed = code.purpose === 'mail';
  if (isMailed && !hasAddress(person, email))
    return invalidField('email', 'Type the address that this link was sent to.');
  await voidCodes(books, person.id, ({ purpose }) => purpose === code.purpose);
  return startSession(books, keyring, person.id, isMailed ? 'mail' : 'cli');
}
