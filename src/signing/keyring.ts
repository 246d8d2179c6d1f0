import { createHmac, createPrivateKey, createPublicKey, type JsonWebKey, type KeyObject } from 'node:crypto';
import jwt from 'jsonwebtoken';
import type { Instant } from '../kernel/time.ts';
import { type TokenKind, tokenType } from '../proof/token-types.ts';
import type { KeysFile } from './keys-file.ts';

export type Claims = Record<string, unknown>;

export function toEpochSeconds(instant: Instant): number {
  return Math.floor(Date.parse(instant) / 1000);
}

/** Signs and verifies with the keys file alone, so that nothing written into the database can forge a token. */
export class Keyring {
  private readonly publicKeys = new Map<string, KeyObject>();
  private readonly signer: { kid: string; privateKey: KeyObject };

  constructor(private readonly keys: KeysFile) {
    // jsonwebtoken is over ten times faster with a KeyObject than with PEM text.
    const signers = keys.signingKeys.map(({ kid, privateJwk }) => ({
      kid,
      privateKey: createPrivateKey({ key: privateJwk, format: 'jwk' }),
    }));
    for (const { kid, privateKey } of signers) this.publicKeys.set(kid, createPublicKey(privateKey));
    this.signer = signers.at(-1) as Keyring['signer'];
  }

  sign(kind: TokenKind, claims: Claims, issuedAt: Instant): string {
    const { kid, privateKey } = this.signer;
    return jwt.sign({ ...claims, iat: toEpochSeconds(issuedAt) }, privateKey, {
      algorithm: 'ES256',
      header: { alg: 'ES256', typ: tokenType(kind), kid },
    });
  }

  /** The claims of a token of this kind that is ours and, if `now` is given, unexpired. */
  verify(kind: TokenKind, token: string, now?: Instant): Claims | undefined {
    try {
      const header = JSON.parse(Buffer.from(token.slice(0, token.indexOf('.')), 'base64url').toString());
      const key = this.publicKeys.get(header.kid);
      if (!key || header.typ !== tokenType(kind)) return;
      const expiry = now ? { clockTimestamp: toEpochSeconds(now) } : { ignoreExpiration: true };
      return jwt.verify(token, key, { algorithms: ['ES256'], ...expiry }) as Claims;
    } catch {
      // A damaged token throws errors of several kinds, and each means no.
      return undefined;
    }
  }

  jwks(): { keys: JsonWebKey[] } {
    const keys = [...this.publicKeys].map(([kid, key]) => ({
      ...key.export({ format: 'jwk' }),
      kid,
      alg: 'ES256',
      use: 'sig',
    }));
    return { keys };
  }

  /** 128 bits, in hex, that only the holder of the keys file can derive from these parts. */
  derive(purpose: string, ...parts: string[]): string {
    return createHmac('sha256', this.keys.secret)
      .update(JSON.stringify([purpose, ...parts]))
      .digest('hex')
      .slice(0, 32);
  }
}
