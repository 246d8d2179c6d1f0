import { randomUUID } from 'node:crypto';

export const idBodyLength = 33;

/**
 * A prefix, the time, then 96 random bits. With the time first, new rows land at the end of their indexes, so an
 * insert costs the same at any history size.
 */
export function newId(prefix: string): string {
  // randomUUID draws on a pool, which makes it far cheaper than randomBytes. The slices skip its fixed bits.
  const random = randomUUID();
  const time = Date.now().toString(36).padStart(9, '0');
  return `${prefix}_${time}${random.slice(0, 8)}${random.slice(9, 13)}${random.slice(24)}`;
}
