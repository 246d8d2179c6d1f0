import { idBodyLength } from '../kernel/ids.ts';
import type { Services } from '../services.ts';
import type { Keyring } from '../signing/keyring.ts';

const idPrefix = 'apr_';

/** The approval's id, then a code for one principal. It is derived each time it is needed, and stored nowhere. */
export function reviewToken(keyring: Keyring, approvalId: string, personId: string): string {
  return approvalId.slice(idPrefix.length) + keyring.derive('review', approvalId, personId);
}

export function reviewUrl({ keyring, config }: Services, approvalId: string, personId: string): string {
  return `${config.publicUrl}/review/${reviewToken(keyring, approvalId, personId)}`;
}

/** Even a token whose end was cut off names its approval. That proves nothing about who holds it. */
export function approvalIdIn(token: string): string {
  return idPrefix + token.slice(0, idBodyLength);
}
