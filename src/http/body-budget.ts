import type { IncomingMessage } from 'node:http';

const mebibyte = 1024 * 1024;
// Estimated bytes of memory, for the whole process.
const budget = 64 * mebibyte;
// Large bodies leave the rest to ordinary requests, which a flood of uploads must not shut out.
const budgetForLarge = 48 * mebibyte;
const largeFrom = 256 * 1024;
// The largest catalog is charged no more than this, so that one at a time fits.
const mostForOne = 32 * mebibyte;

const charges = new Map<IncomingMessage, number>();
let charged = 0;

/** Charges a request for more of the memory that its body will take up. False means that there is no room. */
export function chargeBody(request: IncomingMessage, bytes: number): boolean {
  const before = charges.get(request) ?? 0;
  const after = Math.min(before + bytes, mostForOne);
  if (after > before && charged + after - before > (after < largeFrom ? budget : budgetForLarge)) return false;
  charges.set(request, after);
  charged += after - before;
  return true;
}

/** Call it when the handler has finished. A caller that leaves early frees nothing, since its work is still queued. */
export function releaseBody(request: IncomingMessage): void {
  charged -= charges.get(request) ?? 0;
  charges.delete(request);
}
