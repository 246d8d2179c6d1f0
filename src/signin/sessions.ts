import { randomBytes } from 'node:crypto';
import { peopleOfAccount } from '../accounts/store.ts';
import type { Books } from '../db/books.ts';
import { newId } from '../kernel/ids.ts';
import { addSeconds, hourSeconds } from '../kernel/time.ts';
import type { Keyring } from '../signing/keyring.ts';
import { voidCodes } from './codes.ts';
import { type Session, type SignInMethod, sessions, sessionsOfPerson } from './store.ts';

export const sessionSeconds = 12 * hourSeconds;

export function hashOfSession(keyring: Keyring, secret: string): string {
  return keyring.derive('session', secret);
}

/** Gives the secret for the cookie. The caller has established who the person is. */
export async function startSession(
  books: Books,
  keyring: Keyring,
  personId: string,
  method: SignInMethod,
): Promise<string> {
  const { accountId, now } = books;
  for (const old of await books.all(sessionsOfPerson.of(personId))) {
    if (old.expiresAt <= now) books.remove(sessions, old);
  }
  const id = newId('ses');
  const secret = randomBytes(32).toString('hex');
  const hash = hashOfSession(keyring, secret);
  const expiresAt = addSeconds(now, sessionSeconds);
  books.put(sessions, { id, accountId, personId, hash, method, createdAt: now, expiresAt });
  books.record('session.started', { sessionId: id, personId, method });
  return secret;
}

export async function endSessions(
  books: Books,
  personId: string,
  chosen: (session: Session) => boolean = () => true,
): Promise<void> {
  for (const session of (await books.all(sessionsOfPerson.of(personId))).filter(chosen)) {
    books.remove(sessions, session);
    books.record('session.ended', { sessionId: session.id, personId });
  }
}

/** Leaves the person no session, and no link or code that could start one. */
export async function signOutEverywhere(books: Books, personId: string): Promise<void> {
  await endSessions(books, personId);
  await voidCodes(books, personId);
}

/** For a restore, which brings back sessions that were ended, and codes that were used, after the backup. */
export async function endAllSessions(books: Books): Promise<void> {
  for (const { id } of await books.all(peopleOfAccount.of(books.accountId))) await signOutEverywhere(books, id);
}
