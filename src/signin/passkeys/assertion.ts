import type { Books } from '../../db/books.ts';
import { Refusal } from '../../kernel/refusal.ts';
import { passkeyAssertion } from '../../schemas/forms.ts';
import type { Services } from '../../services.ts';
import { allOf, type Challenge, type Passkey, passkeyByCredential, passkeys } from '../store.ts';
import { expectations, notAccepted, readCredential, relyingPartyId } from './ceremony.ts';
import type { ChallengeCheck } from './challenge.ts';

/** For the browser. Without a person, it offers every passkey that it holds for this site. */
export async function assertionOptions(
  { config, db }: Services,
  challenge: string,
  personId?: string,
): Promise<object> {
  const owned = personId ? await allOf(db, passkeys, personId) : [];
  return {
    challenge,
    rpId: relyingPartyId(config),
    userVerification: 'required',
    allowCredentials: owned.map(({ credentialId, transports }) => ({
      type: 'public-key',
      id: credentialId,
      transports,
    })),
  };
}

export interface Proof {
  passkey: Passkey;
  challenge: Challenge;
  counter: number;
  /** All that is needed to check the signature again, in base64url. */
  assertion: Record<'credentialId' | 'publicKey' | 'clientDataJSON' | 'authenticatorData' | 'signature', string>;
}

/** Checks the signature, outside the writer's lock. Nothing may rest on the proof except through `withProof`. */
export async function verifyAssertion(
  { config, db }: Services,
  json: string,
  check: ChallengeCheck,
  personId?: string,
): Promise<Proof | Refusal> {
  const response = readCredential(passkeyAssertion, json);
  if (response instanceof Refusal) return response;
  const passkey = await db.one(passkeyByCredential.of(response.id));
  if (!passkey || passkey.personId !== (personId ?? passkey.personId)) {
    return new Refusal('forbidden', 'That passkey is not one of yours here. It may have been removed or replaced.');
  }

  const { verifyAuthenticationResponse } = await import('@simplewebauthn/server');
  const { credentialId, publicKey, counter } = passkey;
  let challenge: Challenge | undefined;
  // The library throws for most kinds of mismatch.
  const result = await verifyAuthenticationResponse({
    ...expectations(config),
    response,
    credential: { id: credentialId, publicKey: Buffer.from(publicKey, 'base64url'), counter },
    expectedChallenge(value) {
      challenge = check(value);
      return challenge !== undefined;
    },
  }).catch(() => undefined);
  if (!result?.verified || !challenge) return notAccepted;
  const assertion = { credentialId, publicKey, ...response.response };
  return { passkey, challenge, counter: result.authenticationInfo.newCounter, assertion };
}

/**
 * Acts on a proof, once. Refuses one that has been used, or whose passkey has been removed since it was checked. An
 * approval has one challenge for each person, so a refusal by `act` must leave it unspent.
 */
export async function withProof<Result>(
  books: Books,
  { passkey, challenge, counter }: Proof,
  act: () => Promise<Result>,
): Promise<Result | Refusal> {
  const current = await books.own(passkeyByCredential.of(passkey.credentialId));
  if (current?.id !== passkey.id || challenge.expiresAt <= books.now) return notAccepted;
  const spent = current.spentChallenges.filter(({ expiresAt }) => expiresAt > books.now);
  if (spent.some(({ value }) => value === challenge.value)) return notAccepted;
  const result = await act();
  if (result instanceof Refusal) return result;
  books.put(passkeys, {
    ...current,
    counter: Math.max(counter, current.counter),
    spentChallenges: [...spent, challenge],
    usedAt: books.now,
  });
  return result;
}
