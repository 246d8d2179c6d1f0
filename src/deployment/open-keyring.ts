import { existsSync } from 'node:fs';
import type { Database } from '../db/database.ts';
import { Keyring } from '../signing/keyring.ts';
import { createKeysFile, fingerprintOf, type KeysFile, newestKid, readKeysFile } from '../signing/keys-file.ts';
import { type Deployment, foundDeployment, readDeployment } from './store.ts';

/** Other keys beside a used database would silently break every link, approval and checkpoint, so they are refused. */
export function readOwnKeys(path: string, { keysFingerprint, signingKid }: Deployment): KeysFile {
  const keys = readKeysFile(path);
  if (fingerprintOf(keys) !== keysFingerprint) {
    throw new Error(
      `The keys file ${path} belongs to another deployment. Put back this database's own; every node needs the same one.`,
    );
  }
  if (!keys.signingKeys.some(({ kid }) => kid === signingKid)) {
    throw new Error(
      `The keys file ${path} is out of date: it lacks the signing key ${signingKid}. Put in the latest copy.`,
    );
  }
  return keys;
}

/** Two live copies of a deployment could each spend the same approval. */
export function refuseIfMoved({ movedAt }: Deployment): void {
  if (movedAt) throw new Error(`This deployment moved to PostgreSQL at ${movedAt}. Set COUNTERSIGN_DATABASE_URL.`);
}

function firstRun(db: Database, path: string): Promise<Deployment> {
  if (!existsSync(path)) createKeysFile(path);
  const keys = readKeysFile(path);
  return foundDeployment(db, fingerprintOf(keys), newestKid(keys));
}

export async function openKeyring(db: Database, path: string): Promise<Keyring> {
  const deployment = (await readDeployment(db)) ?? (await firstRun(db, path));
  refuseIfMoved(deployment);
  return new Keyring(readOwnKeys(path, deployment), deployment.signingKid);
}
