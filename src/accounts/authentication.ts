import { LRUCache } from 'lru-cache';
import type { Database } from '../db/database.ts';
import type { BatchParts } from '../db/decide-batch.ts';
import type { Authenticator, Identity } from '../http/door.ts';
import { Refusal } from '../kernel/refusal.ts';
import { hashOfSecret } from './keys.ts';
import { type Agent, agentById, type Key, keyByHash, keyById, latestKeyOfAgent, personById } from './store.ts';
import { refuseAddress } from './terms.ts';

const unknownKey = new Refusal('unauthorized', 'The key is unknown or has been revoked.');

/** A restore suspends every agent and revokes its key. The suspension is what the agent should report. */
async function refuseDeadKey(db: Database, key: Key | undefined): Promise<Refusal> {
  if (!key?.agentId || !(await db.one(agentById.of(key.agentId)))?.suspended) return unknownKey;
  if ((await db.one(latestKeyOfAgent.of(key.agentId)))?.id !== key.id) return unknownKey;
  return new Refusal('agent_suspended', 'This agent is suspended. An owner must resume it and give it a new key.');
}

export function createAuthenticator(db: Database): Authenticator {
  // Whose key it is never changes. Whether it is revoked does, and is never taken from here.
  const identities = new LRUCache<string, Identity>({ max: 10_000 });
  return {
    recall: (secret) => identities.get(hashOfSecret(secret)),
    async check(secret) {
      const key = await db.one(keyByHash.of(hashOfSecret(secret)));
      if (!key || key.revokedAt) return refuseDeadKey(db, key);
      const identity = { accountId: key.accountId, actor: key.agentId ?? key.id, keyId: key.id, role: key.role };
      identities.set(key.hash, identity);
      return identity;
    },
    async checkAddress({ role, actor, address }) {
      return role === 'agent' ? refuseAddress((await db.one(agentById.of(actor))) as Agent, address) : undefined;
    },
  };
}

const isPerson = (actor: string): boolean => actor.startsWith('per_');

/** A key that was revoked, or a person removed, while a request waited for the lock must change nothing. */
export const admission: BatchParts['admission'] = {
  wants({ keyId, actor }) {
    if (keyId) return [keyById.of(keyId)];
    return isPerson(actor) ? [personById.of(actor)] : [];
  },
  refusal(books) {
    const { keyId, actor } = books.origin;
    if (keyId && books.loaded(keyById.of(keyId))?.revokedAt !== null) {
      return unknownKey;
    }
    if (!keyId && isPerson(actor) && books.loaded(personById.of(actor))?.removedAt !== null) {
      return new Refusal('forbidden', 'This person has been removed from the account.');
    }
  },
};
