import { type Person, personById } from '../accounts/store.ts';
import type { Books } from '../db/books.ts';
import type { Reader } from '../db/session.ts';
import { newId } from '../kernel/ids.ts';
import { notFound, type Refusal } from '../kernel/refusal.ts';
import { addSeconds, type Instant } from '../kernel/time.ts';
import type { Services } from '../services.ts';
import type { Keyring } from '../signing/keyring.ts';
import { type CodePurpose, codeByHash, codesOfPerson, type OneTimeCode, oneTimeCodes } from './store.ts';

export const codeMinutes = 15;

export const signInPurposes: CodePurpose[] = ['mail', 'cli'];
export const enrolmentPurposes: CodePurpose[] = ['enrol', 'recover'];

/** 80 bits in groups of four, short enough to type on a phone. It is derived when needed, and stored nowhere. */
function secretOf(keyring: Keyring, codeId: string): string {
  return (keyring.derive('code', codeId).match(/.{4}/g) as string[]).slice(0, 5).join('-');
}

function hashOf(keyring: Keyring, secret: string): string {
  return keyring.derive('code hash', secret.toLowerCase().replace(/[\s-]/g, ''));
}

export interface IssuedCode {
  code: string;
  url: string;
  expiresAt: Instant;
}

export function revealCode({ config, keyring }: Services, { id, purpose, expiresAt }: OneTimeCode): IssuedCode {
  const code = secretOf(keyring, id);
  const page = signInPurposes.includes(purpose) ? 'signin' : 'enrol';
  return { code, url: `${config.publicUrl}/${page}/${code}`, expiresAt };
}

export function addCode(
  books: Books,
  keyring: Keyring,
  { personId, purpose, returnTo }: Pick<OneTimeCode, 'personId' | 'purpose' | 'returnTo'>,
): OneTimeCode {
  const id = newId('otc');
  const hash = hashOf(keyring, secretOf(keyring, id));
  const expiresAt = addSeconds(books.now, codeMinutes * 60);
  return books.put(oneTimeCodes, { id, accountId: books.accountId, personId, hash, purpose, returnTo, expiresAt });
}

export async function voidCodes(
  books: Books,
  personId: string,
  chosen: (code: OneTimeCode) => boolean = () => true,
): Promise<void> {
  for (const code of (await books.all(codesOfPerson.of(personId))).filter(chosen)) books.remove(oneTimeCodes, code);
}

/** The code is for the caller to hand over. It must never be mailed, or mail alone could enrol a passkey. */
export async function issueEnrolment(
  books: Books,
  services: Services,
  personId: string,
  purpose: 'enrol' | 'recover' = 'enrol',
): Promise<IssuedCode | Refusal> {
  const person = await books.own(personById.of(personId));
  if (!person || person.removedAt) return notFound('person');
  await voidCodes(books, personId, (code) => enrolmentPurposes.includes(code.purpose));
  books.record('passkey.code_issued', { personId, purpose });
  return revealCode(services, addCode(books, services.keyring, { personId, purpose, returnTo: null }));
}

export interface HeldCode {
  code: OneTimeCode;
  person: Person;
}

/** Finds nothing for a code that is unknown, used, expired, for something else, or a removed person's. */
export async function findCode(
  reader: Pick<Reader, 'one'>,
  keyring: Keyring,
  { secret, purposes, now }: { secret: string; purposes: CodePurpose[]; now: Instant },
): Promise<HeldCode | undefined> {
  const code = await reader.one(codeByHash.of(hashOf(keyring, secret)));
  if (!code || !purposes.includes(code.purpose) || code.expiresAt <= now) return;
  const person = (await reader.one(personById.of(code.personId))) as Person;
  return person.removedAt ? undefined : { code, person };
}
