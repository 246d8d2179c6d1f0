import { digestOf } from '../kernel/digest.ts';
import type { Services } from '../services.ts';
import type { Reviewer } from './reviewer.ts';

/**
 * What a passkey signs to approve. It commits to the approval's id, amount and digest, so it is no use for any other.
 * The nonce makes it unpredictable, and is kept in the record so that an auditor can compute the challenge again.
 */
export function approvalChallenge(
  { keyring }: Services,
  { approval, person }: Reviewer,
): { value: string; nonce: string } {
  const { id: approvalId, amountMinor, currency, digest } = approval;
  const nonce = keyring.derive('approval challenge', approvalId, person.id);
  const value = Buffer.from(digestOf({ approvalId, amountMinor, currency, digest, nonce }), 'hex').toString(
    'base64url',
  );
  return { value, nonce };
}
