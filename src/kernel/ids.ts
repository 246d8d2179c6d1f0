import { randomBytes } from 'node:crypto';

export const idBodyLength = 33;

const randomDigits = 24;
// A call for random bytes costs far more than the bytes do, so one call serves many ids.
const idsPerDraw = 256;
let drawn = '';
let used = 0;
let stamp = { time: 0, digits: '' };

/**
 * A prefix, the time, then 96 random bits. With the time first, new rows land at the end of their indexes, so an
 * insert costs the same at any history size.
 */
export function newId(prefix: string): string {
  if (used === drawn.length) {
    drawn = randomBytes((idsPerDraw * randomDigits) / 2).toString('hex');
    used = 0;
  }
  used += randomDigits;
  const time = Date.now();
  if (time !== stamp.time) stamp = { time, digits: time.toString(36).padStart(idBodyLength - randomDigits, '0') };
  return `${prefix}_${stamp.digits}${drawn.slice(used - randomDigits, used)}`;
}
