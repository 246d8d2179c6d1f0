import { createPublicKey, type JsonWebKey, type KeyObject } from 'node:crypto';
import jwt from 'jsonwebtoken';
import { type TokenKind, tokenType } from './token-types.ts';

export interface Jwks {
  keys: JsonWebKey[];
}

/** By `kid`. */
export type PublicKeys = Map<string, KeyObject>;

export function publicKeysOf({ keys }: Jwks): PublicKeys {
  return new Map(keys.map((key) => [String(key.kid), createPublicKey({ key, format: 'jwk' })]));
}

/** The claims of a token of this kind that one of the keys signed and that, if a time is given, is unexpired. */
export function verifyToken(
  publicKeys: PublicKeys,
  kind: TokenKind,
  token: string,
  nowSeconds?: number,
): Record<string, unknown> | undefined {
  try {
    const header = JSON.parse(Buffer.from(token.slice(0, token.indexOf('.')), 'base64url').toString());
    const key = publicKeys.get(header.kid);
    if (!key || header.typ !== tokenType(kind)) return;
    const expiry = nowSeconds === undefined ? { ignoreExpiration: true } : { clockTimestamp: nowSeconds };
    return jwt.verify(token, key, { algorithms: ['ES256'], ...expiry }) as Record<string, unknown>;
  } catch {
    // A damaged token throws errors of several kinds, and each means no.
    return undefined;
  }
}
