import { hash, randomBytes } from 'node:crypto';
import type { Books } from '../db/books.ts';
import { newId } from '../kernel/ids.ts';
import type { KeyRole } from '../kernel/origin.ts';
import { notFound, type Refusal } from '../kernel/refusal.ts';
import type { IssuedKey, KeyView } from '../schemas/accounts.ts';
import { type Key, keyById, keys } from './store.ts';

/** A secret has 192 random bits, so a fast hash is enough. */
export function hashOfSecret(secret: string): string {
  return hash('sha256', secret);
}

export function issueKey(
  books: Books,
  { role, name }: { role: KeyRole; name: string },
  agentId: string | null = null,
): IssuedKey {
  const id = newId('key');
  const secret = `cs_${role}_${randomBytes(24).toString('hex')}`;
  const seq = books.record('key.issued', { keyId: id, role, agentId });
  const { accountId, now } = books;
  const key = books.put(keys, {
    id,
    accountId,
    seq,
    role,
    name,
    hash: hashOfSecret(secret),
    agentId,
    createdAt: now,
    revokedAt: null,
  });
  return { ...keyView(key), key: secret };
}

export async function revokeKey(books: Books, keyId: string): Promise<KeyView | Refusal> {
  const key = await books.own(keyById.of(keyId));
  if (!key) return notFound('key');
  if (key.revokedAt) return keyView(key);
  books.record('key.revoked', { keyId });
  // Ends its streams and long polls.
  books.wake(keyId);
  return keyView(books.put(keys, { ...key, revokedAt: books.now }));
}

export function keyView({ id, role, name, agentId, createdAt, revokedAt }: Key): KeyView {
  return { id, role, name, agentId, createdAt, revokedAt };
}
