import { type Person, people, personById } from '../../accounts/store.ts';
import type { Books } from '../../db/books.ts';
import { newId } from '../../kernel/ids.ts';
import { notFound, Refusal } from '../../kernel/refusal.ts';
import { queueMail } from '../../mail/outbox.ts';
import type { Keyring } from '../../signing/keyring.ts';
import { enrolmentPurposes, findCode } from '../codes.ts';
import { endSessions, signOutEverywhere, startSession } from '../sessions.ts';
import { type Passkey, passkeyByCredential, passkeys, passkeysOfPerson, type Session } from '../store.ts';
import { notAccepted } from './ceremony.ts';
import type { NewCredential } from './registration.ts';

function discard(books: Books, passkey: Passkey): void {
  books.remove(passkeys, passkey);
  books.record('passkey.removed', { passkeyId: passkey.id, personId: passkey.personId });
}

/** Uses up the code, ends whatever the person's mail had opened, and gives the secret of a new session. */
export async function enrolPasskey(
  books: Books,
  keyring: Keyring,
  secret: string,
  credential: NewCredential & { name: string },
): Promise<string | Refusal> {
  const held = await findCode(books, keyring, { secret, purposes: enrolmentPurposes, now: books.now });
  if (!held) return new Refusal('forbidden', 'This code has expired or has been used.');
  if (await books.one(passkeyByCredential.of(credential.credentialId))) return notAccepted;
  const { code, person } = held;
  const personId = person.id;

  if (code.purpose === 'recover') for (const old of await books.all(passkeysOfPerson.of(personId))) discard(books, old);
  const id = newId('psk');
  const { accountId, now } = books;
  books.put(passkeys, { ...credential, id, accountId, personId, spentChallenges: [], createdAt: now, usedAt: null });
  books.put(people, { ...person, hasPasskey: true });
  // With the public key in the log, an auditor can tie an approval's assertion to this person.
  const { credentialId, publicKey } = credential;
  books.record('passkey.enrolled', { passkeyId: id, personId, credentialId, publicKey });
  queueMail(books, { kind: 'passkey_added', personId, subjectId: id });
  await signOutEverywhere(books, personId);
  return startSession(books, keyring, personId, 'passkey');
}

/** Also ends the person's other sessions, since the passkey may have opened one. */
export async function removePasskey(books: Books, session: Session, passkeyId: string): Promise<Refusal | undefined> {
  const owned = await books.all(passkeysOfPerson.of(session.personId));
  const passkey = owned.find(({ id }) => id === passkeyId);
  if (!passkey) return notFound('passkey');
  if (owned.length === 1) {
    return new Refusal('forbidden', 'Without this passkey, mail alone could approve again. Add another first.');
  }
  discard(books, passkey);
  await endSessions(books, session.personId, ({ id }) => id !== session.id);
}

/** Lets mail approve and sign in again, so only the operator may do it. Gives the number removed. */
export async function removeAllPasskeys(books: Books, personId: string): Promise<number> {
  const owned = await books.all(passkeysOfPerson.of(personId));
  if (owned.length === 0) return 0;
  for (const passkey of owned) discard(books, passkey);
  books.put(people, { ...((await books.own(personById.of(personId))) as Person), hasPasskey: false });
  await signOutEverywhere(books, personId);
  return owned.length;
}
