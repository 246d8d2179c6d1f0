import type { IncomingMessage } from 'node:http';

const mebibyte = 1024 * 1024;
// Estimated bytes of memory, for the whole process.
const budget = 64 * mebibyte;
// Large bodies leave the rest to ordinary requests, which a flood of uploads must not shut out.
const budgetForLarge = 48 * mebibyte;
const largeFrom = 256 * 1024;
// The largest catalog is charged no more than this, so that one at a time fits.
const mostForOne = 32 * mebibyte;

// Kept on the request, since a long-lived Map of requests makes the collector promote them all.
const charge = Symbol('charge');
type Charged = IncomingMessage & { [charge]?: number };

let charged = 0;

/** Charges a request for more of the memory that its body will take up. False means that there is no room. */
export function chargeBody(request: Charged, bytes: number): boolean {
  const before = request[charge] ?? 0;
  const after = Math.min(before + bytes, mostForOne);
  if (after > before && charged + after - before > (after < largeFrom ? budget : budgetForLarge)) return false;
  request[charge] = after;
  charged += after - before;
  return true;
}

/** Call it when the handler has finished. A caller that leaves early frees nothing, since its work is still queued. */
export function releaseBody(request: Charged): void {
  charged -= request[charge] ?? 0;
  request[charge] = 0;
}
