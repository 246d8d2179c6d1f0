import type { Account } from '../../accounts/store.ts';
import { Refusal } from '../../kernel/refusal.ts';
import { passkeyRegistration } from '../../schemas/forms.ts';
import type { Services } from '../../services.ts';
import type { HeldCode } from '../codes.ts';
import { allOf, type Passkey, passkeys } from '../store.ts';
import { expectations, notAccepted, readCredential, relyingPartyId } from './ceremony.ts';
import { challengeFor, newChallenge } from './challenge.ts';

/** ES256, EdDSA and RS256. */
const algorithms = [-7, -8, -257];

export async function registrationOptions(
  services: Services,
  { code, person }: HeldCode,
  account: Account,
): Promise<object> {
  const kept = code.purpose === 'recover' ? [] : await allOf(services.db, passkeys, person.id);
  return {
    challenge: newChallenge(services, code.id),
    rp: { id: relyingPartyId(services.config), name: 'Countersign' },
    user: {
      id: Buffer.from(person.id).toString('base64url'),
      // The account's name tells apart the passkeys of an address that is in several accounts.
      name: `${person.email} (${account.name})`,
      displayName: person.name,
    },
    pubKeyCredParams: algorithms.map((alg) => ({ type: 'public-key', alg })),
    excludeCredentials: kept.map(({ credentialId }) => ({ type: 'public-key', id: credentialId })),
    authenticatorSelection: { residentKey: 'required', requireResidentKey: true, userVerification: 'required' },
    attestation: 'none',
  };
}

export type NewCredential = Pick<Passkey, 'credentialId' | 'publicKey' | 'counter' | 'transports'>;

export async function verifyRegistration(
  services: Services,
  { code }: HeldCode,
  json: string,
): Promise<NewCredential | Refusal> {
  const response = readCredential(passkeyRegistration, json);
  if (response instanceof Refusal) return response;
  const { verifyRegistrationResponse } = await import('@simplewebauthn/server');
  const { decodeAttestationObject } = await import('@simplewebauthn/server/helpers');
  const { transports, ...signed } = response.response;
  try {
    // We ask for no certificate, and checking one would fetch a revocation list from wherever it points.
    const attestation = decodeAttestationObject(Buffer.from(signed.attestationObject, 'base64url'));
    if (!['none', 'packed'].includes(attestation.get('fmt')) || attestation.get('attStmt').get('x5c'))
      return notAccepted;
    const { registrationInfo } = await verifyRegistrationResponse({
      ...expectations(services.config),
      response: { ...response, response: signed },
      expectedChallenge: (value) => challengeFor(services, code.id)(value) !== undefined,
      supportedAlgorithmIDs: algorithms,
    });
    if (!registrationInfo) return notAccepted;
    const { id, publicKey, counter } = registrationInfo.credential;
    return { credentialId: id, publicKey: Buffer.from(publicKey).toString('base64url'), counter, transports };
  } catch {
    // The library throws for most kinds of mismatch.
    return notAccepted;
  }
}
