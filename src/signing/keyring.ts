import { createHmac, createPrivateKey, createPublicKey, type JsonWebKey, type KeyObject } from 'node:crypto';
import jwt from 'jsonwebtoken';
import type { Instant } from '../kernel/time.ts';
import { type TokenKind, tokenType } from '../proof/token-types.ts';
import { verifyToken } from '../proof/verify-token.ts';
import { type KeysFile, newestKid, type SigningKey } from './keys-file.ts';

export type Claims = Record<string, unknown>;

export function toEpochSeconds(instant: Instant): number {
  return Math.floor(Date.parse(instant) / 1000);
}

/** Signs and verifies with the keys file alone, so that nothing written into the database can forge a token. */
export class Keyring {
  private publicKeys = new Map<string, KeyObject>();
  private signer!: { kid: string; privateKey: KeyObject };
  private readonly secret: string;

  constructor(keys: KeysFile, signingKid = newestKid(keys)) {
    this.secret = keys.secret;
    this.adopt(keys, signingKid);
  }

  /** From now on, verifies with all of these keys and signs with the one named. */
  adopt({ signingKeys }: KeysFile, signingKid: string): void {
    const { privateJwk } = signingKeys.find(({ kid }) => kid === signingKid) as SigningKey;
    // jsonwebtoken is over ten times faster with a KeyObject than with PEM text.
    this.signer = { kid: signingKid, privateKey: createPrivateKey({ key: privateJwk, format: 'jwk' }) };
    this.publicKeys = new Map(
      signingKeys.map(({ kid, privateJwk }) => [kid, createPublicKey({ key: privateJwk, format: 'jwk' })]),
    );
  }

  get signingKid(): string {
    return this.signer.kid;
  }

  /** Oldest first. */
  get kids(): string[] {
    return [...this.publicKeys.keys()];
  }

  sign(kind: TokenKind, claims: Claims, issuedAt: Instant): string {
    const { kid, privateKey } = this.signer;
    return jwt.sign({ iat: toEpochSeconds(issuedAt), ...claims }, privateKey, {
      algorithm: 'ES256',
      header: { alg: 'ES256', typ: tokenType(kind), kid },
    });
  }

  /** The claims of a token of this kind that is ours and, if `now` is given, unexpired. */
  verify(kind: TokenKind, token: string, now?: Instant): Claims | undefined {
    return verifyToken(this.publicKeys, kind, token, now === undefined ? undefined : toEpochSeconds(now));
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
    return createHmac('sha256', this.secret)
      .update(JSON.stringify([purpose, ...parts]))
      .digest('hex')
      .slice(0, 32);
  }
}
