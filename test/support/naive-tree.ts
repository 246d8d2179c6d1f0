import { createHash } from 'node:crypto';

// RFC 6962 by its recursive definitions, sharing nothing with the product's tree.

function sha256(prefix: number[], ...parts: Buffer[]) {
  return createHash('sha256')
    .update(Buffer.concat([Buffer.from(prefix), ...parts]))
    .digest('hex');
}

function splitOf(size: number) {
  let half = 1;
  while (half * 2 < size) half *= 2;
  return half;
}

export function naiveRoot(leaves: string[]): string {
  if (leaves.length === 0) return sha256([]);
  if (leaves.length === 1) return sha256([0], Buffer.from(leaves[0]));
  const half = splitOf(leaves.length);
  return sha256([1], ...[leaves.slice(0, half), leaves.slice(half)].map((side) => Buffer.from(naiveRoot(side), 'hex')));
}

export function naivePath(leaves: string[], index: number): string[] {
  if (leaves.length === 1) return [];
  const half = splitOf(leaves.length);
  const [left, right] = [leaves.slice(0, half), leaves.slice(half)];
  return index < half
    ? [...naivePath(left, index), naiveRoot(right)]
    : [...naivePath(right, index - half), naiveRoot(left)];
}
