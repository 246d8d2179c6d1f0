import { createHash, createPrivateKey, generateKeyPairSync, randomBytes, randomUUID, sign, verify } from 'node:crypto';
import {
  chmodSync,
  chownSync,
  closeSync,
  existsSync,
  fsyncSync,
  linkSync,
  openSync,
  readFileSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';
import { z } from 'zod';

const signingKey = z.object({
  kid: z.string().min(1),
  privateJwk: z.object({ kty: z.literal('EC'), crv: z.literal('P-256'), x: z.string(), y: z.string(), d: z.string() }),
});
export type SigningKey = z.output<typeof signingKey>;

const keysFile = z.object({
  /** Emailed links are derived from this. */
  secret: z.string().min(32),
  /** Oldest first. */
  signingKeys: z.array(signingKey.refine(isSound)).min(1),
});
export type KeysFile = z.output<typeof keysFile>;

/** A damaged private half still imports, and would sign tokens that nobody can verify. */
function isSound({ privateJwk }: SigningKey): boolean {
  const key = createPrivateKey({ key: privateJwk, format: 'jwk' });
  const message = Buffer.from('test');
  return verify('sha256', message, key, sign('sha256', message, key));
}

export function newSigningKey(): SigningKey {
  const { privateKey } = generateKeyPairSync('ec', { namedCurve: 'P-256' });
  return signingKey.parse({
    kid: randomBytes(9).toString('base64url'),
    privateJwk: privateKey.export({ format: 'jwk' }),
  });
}

export function newestKid({ signingKeys }: KeysFile): string {
  return (signingKeys.at(-1) as SigningKey).kid;
}

/** Ties a database to its keys file without saying anything of the keys. */
export function fingerprintOf(keys: KeysFile): string {
  return createHash('sha256').update(`fingerprint ${keys.secret}`).digest('hex');
}

export function readKeysFile(path: string): KeysFile {
  if (!existsSync(path)) {
    throw new Error(`The keys file ${path} is missing. Put back this database's own, or set COUNTERSIGN_KEYS_FILE.`);
  }
  const text = readFileSync(path, 'utf8');
  try {
    return keysFile.parse(JSON.parse(text));
  } catch {
    // The parser's own message would quote the keys.
    throw new Error(`The keys file ${path} is damaged. Put back a good copy of it.`);
  }
}

/** The file appears whole, and is on disk before any key in it is used. */
function publish(path: string, keys: KeysFile, putInPlace: (draft: string) => void): void {
  const draft = `${path}.${randomUUID()}`;
  try {
    writeFileSync(draft, JSON.stringify(keys, null, 2), { mode: 0o600, flush: true });
    putInPlace(draft);
  } finally {
    rmSync(draft, { force: true });
  }
  // Windows cannot sync a folder.
  if (process.platform === 'win32') return;
  const folder = openSync(dirname(path), 'r');
  fsyncSync(folder);
  closeSync(folder);
}

export function createKeysFile(path: string): void {
  publish(path, { secret: randomBytes(32).toString('base64url'), signingKeys: [newSigningKey()] }, (draft) => {
    try {
      // A link never replaces, so simultaneous first starts end up with the same file.
      linkSync(draft, path);
    } catch (error) {
      if (!existsSync(path)) throw error;
    }
  });
}

/** Keeps the owner and mode, or a rotation by root would lock the server out. */
export function replaceKeysFile(path: string, keys: KeysFile): void {
  const target = realpathSync(path);
  const { uid, gid, mode } = statSync(target);
  publish(target, keys, (draft) => {
    chownSync(draft, uid, gid);
    chmodSync(draft, mode);
    renameSync(draft, target);
  });
}
