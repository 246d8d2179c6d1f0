import type { Session } from '../db/session.ts';
import { newOrigin } from '../kernel/origin.ts';
import type { Instant } from '../kernel/time.ts';
import type { Services } from '../services.ts';
import { type KeysFile, newestKid, newSigningKey, replaceKeysFile } from '../signing/keys-file.ts';
import { readOwnKeys } from './open-keyring.ts';
import { changeDeployment, type Deployment, liveNodes, withDeploymentLocked } from './store.ts';

export interface KeyStatus {
  signingKid: string;
  newestKid: string;
  /** The live nodes that lack the newest key, which does not sign until they have it. */
  waitingFor: string[];
}

/** Puts the newest key to use once every live node can verify what it signs. */
export async function promoteNewestKey(
  session: Session,
  { signingKid }: Deployment,
  keys: KeysFile,
  now: Instant,
): Promise<KeyStatus> {
  const newest = newestKid(keys);
  const waitingFor = (await liveNodes(session, now))
    .filter(({ kids }) => !kids.includes(newest))
    .map(({ name }) => name);
  if (newest === signingKid || waitingFor.length > 0) return { signingKid, newestKid: newest, waitingFor };
  await changeDeployment(session, { signingKid: newest });
  return { signingKid: newest, newestKid: newest, waitingFor };
}

export async function settleSigningKey({ db, config, clock, keyring }: Services): Promise<KeyStatus> {
  const { keys, status } = await withDeploymentLocked(db, async (session, deployment) => {
    const keys = readOwnKeys(config.keysFile, deployment);
    return { keys, status: await promoteNewestKey(session, deployment, keys, clock.now()) };
  });
  keyring.adopt(keys, status.signingKid);
  return status;
}

/** Adds a key to the keys file. Running nodes find it there, and the last of them to do so puts it to use. */
export async function rotateSigningKey(services: Services): Promise<KeyStatus> {
  const { db, config, writer } = services;
  const key = newSigningKey();
  await withDeploymentLocked(db, async (_session, deployment) => {
    const keys = readOwnKeys(config.keysFile, deployment);
    replaceKeysFile(config.keysFile, { ...keys, signingKeys: [...keys.signingKeys, key] });
  });
  for (const { id } of await db.query(db.sql('accounts').select('id'))) {
    await writer.run(newOrigin(id, 'cli'), (books) => books.record('signing_key.added', { kid: key.kid }));
  }
  return settleSigningKey(services);
}
