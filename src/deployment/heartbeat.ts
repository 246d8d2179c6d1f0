import { hostname } from 'node:os';
import { isDeepStrictEqual } from 'node:util';
import type { Worker } from '../db/worker.ts';
import { newId } from '../kernel/ids.ts';
import { secondsBetween } from '../kernel/time.ts';
import type { Services } from '../services.ts';
import type { KeysFile } from '../signing/keys-file.ts';
import { readOwnKeys } from './open-keyring.ts';
import { promoteNewestKey } from './rotate-signing-key.ts';
import {
  type Deployment,
  type Node,
  nodeLifeSeconds,
  readDeployment,
  saveNode,
  withDeploymentLocked,
} from './store.ts';

/** Follows the keys file, and tells the other nodes that this one is alive and which keys it has. */
export function heartbeat({ db, config, clock, keyring, log }: Services): Worker {
  const identity = { id: newId('node'), name: `${hostname()} (process ${process.pid})` };
  let reported: Node | undefined;
  let complaint: string | undefined;

  /** A bad file stops nothing that is running: the node goes on with the keys that it has. */
  function followKeysFile(deployment: Deployment): KeysFile | undefined {
    try {
      const keys = readOwnKeys(config.keysFile, deployment);
      keyring.adopt(keys, deployment.signingKid);
      complaint = undefined;
      return keys;
    } catch (error) {
      const { message } = error as Error;
      if (message !== complaint) log.error(message);
      complaint = message;
    }
  }

  function isReportDue(): boolean {
    if (!reported || !isDeepStrictEqual(reported.kids, keyring.kids)) return true;
    return secondsBetween(reported.seenAt, clock.now()) >= nodeLifeSeconds / 3;
  }

  return {
    name: 'heartbeat',
    idleMs: 1000,
    async runOnce() {
      followKeysFile((await readDeployment(db)) as Deployment);
      if (!isReportDue()) return false;
      reported = await withDeploymentLocked(db, async (session, deployment) => {
        const keys = followKeysFile(deployment);
        const node = { ...identity, kids: keyring.kids, seenAt: clock.now() };
        await saveNode(session, 'put', node);
        if (keys) await promoteNewestKey(session, deployment, keys, node.seenAt);
        return node;
      });
      // Once more, to sign with a key that has just been put to use.
      return true;
    },
    async close() {
      const node = reported;
      // If this fails, the others take the node for dead a little later.
      if (node) await db.transaction((session) => saveNode(session, 'remove', node)).catch(() => {});
    },
  };
}
