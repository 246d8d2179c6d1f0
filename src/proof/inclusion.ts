import { nodeHash } from './merkle.ts';

/** The complete subtree of 2^height leaves at this position in its row. */
export interface Subtree {
  height: number;
  position: number;
}

/** The complete subtrees that cover the leaves from `start` up to `end`, largest first. */
function subtreesOver(start: number, end: number): Subtree[] {
  if (start === end) return [];
  let height = 0;
  while (2 ** (height + 1) <= end - start) height++;
  return [{ height, position: start / 2 ** height }, ...subtreesOver(start + 2 ** height, end)];
}

interface Sibling {
  isLeft: boolean;
  /** More than one only at the tree's ragged right edge. */
  subtrees: Subtree[];
}

/** What each hash of a leaf's audit path stands for, from the leaf upward. */
export function siblingsOf(index: number, size: number): Sibling[] {
  const siblings: Sibling[] = [];
  // Arithmetic and not bit shifts, which stop at 32 bits.
  for (let width = 1; width < size; width *= 2) {
    const position = Math.floor(index / width);
    const isLeft = position % 2 === 1;
    const start = (isLeft ? position - 1 : position + 1) * width;
    if (start < size) siblings.push({ isLeft, subtrees: subtreesOver(start, Math.min(start + width, size)) });
  }
  return siblings;
}

export interface InclusionClaim {
  index: number;
  size: number;
  leafHash: string;
  path: string[];
  rootHash: string;
}

export function verifyInclusion({ index, size, leafHash, path, rootHash }: InclusionClaim): boolean {
  if (!Number.isSafeInteger(index) || !Number.isSafeInteger(size) || index < 0 || index >= size) return false;
  const siblings = siblingsOf(index, size);
  if (path.length !== siblings.length || ![leafHash, ...path].every((hash) => /^[0-9a-f]{64}$/.test(hash)))
    return false;
  const climb = (hash: string, sibling: string, level: number): string =>
    siblings[level]?.isLeft ? nodeHash(sibling, hash) : nodeHash(hash, sibling);
  return path.reduce(climb, leafHash) === rootHash;
}
