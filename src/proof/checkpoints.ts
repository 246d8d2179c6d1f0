import { type PublicKeys, verifyToken } from './verify-token.ts';

/** Something wrong with the evidence, as opposed to a failure to read it. */
export class Fault extends Error {}

export interface Checkpoint {
  accountId: string;
  size: number;
  rootHash: string;
  signedAt: string;
}

/** Base64 leaves spare bits in a signature's last character, and an edit there must show like any other. */
function isExactlyEncoded(token: string): boolean {
  const signature = token.slice(token.lastIndexOf('.') + 1);
  return Buffer.from(signature, 'base64url').toString('base64url') === signature;
}

export function openCheckpoint(publicKeys: PublicKeys, token: string, which: string): Checkpoint {
  const claims = isExactlyEncoded(token) && verifyToken(publicKeys, 'checkpoint', token);
  if (!claims) {
    throw new Fault(
      `The signature of ${which} does not verify. It was altered, it is another kind of token, or these public keys are not its signer's.`,
    );
  }
  const { accountId, size, rootHash, iat } = claims as unknown as Checkpoint & { iat: number };
  return { accountId, size, rootHash, signedAt: new Date(iat * 1000).toISOString() };
}
