import { hash, timingSafeEqual } from 'node:crypto';

/** Takes as long wherever the two differ. Hashing first makes their lengths equal. */
export function sameSecret(a: string, b: string): boolean {
  return timingSafeEqual(hash('sha256', a, 'buffer'), hash('sha256', b, 'buffer'));
}
