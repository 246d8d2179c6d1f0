import { createHash, generateKeyPairSync, type JsonWebKey, randomBytes, randomUUID } from 'node:crypto';
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from 'node:fs';

export interface SigningKey {
  kid: string;
  privateJwk: JsonWebKey;
}

export interface KeysFile {
  /** Emailed links are derived from this. */
  secret: string;
  /** Oldest first. */
  signingKeys: SigningKey[];
}

export function newSigningKey(): SigningKey {
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  return { kid: randomBytes(9).toString('base64url'), privateJwk: privateKey.export({ format: 'jwk' }) };
}

/** Ties a database to its keys file without saying anything of the keys. */
export function fingerprintOf(keys: KeysFile): string {
  return createHash('sha256').update(`fingerprint ${keys.secret}`).digest('hex');
}

export function readKeysFile(path: string): KeysFile {
  return JSON.parse(readFileSync(path, 'utf8'));
}

export function createKeysFile(path: string): void {
  const keys: KeysFile = { secret: randomBytes(32).toString('base64url'), signingKeys: [newSigningKey()] };
  const draft = `${path}.${randomUUID()}`;
  writeFileSync(draft, JSON.stringify(keys, null, 2), { mode: 0o600, flush: true });
  try {
    // A link appears whole and never replaces, so simultaneous first starts end up with the same file.
    linkSync(draft, path);
  } catch (error) {
    if (!existsSync(path)) throw error;
  } finally {
    rmSync(draft);
  }
}
