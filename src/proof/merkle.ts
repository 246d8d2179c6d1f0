import { hash } from 'node:crypto';

// RFC 6962, section 2.1. Hashes are hex throughout.

export function leafHash(leaf: string): string {
  return hash('sha256', `\0${leaf}`);
}

const pair = Buffer.alloc(65, 1);

export function nodeHash(left: string, right: string): string {
  pair.write(left, 1, 'hex');
  pair.write(right, 33, 'hex');
  return hash('sha256', pair);
}

/** The root over complete subtrees that lie side by side, largest first. */
export function joinSubtrees(hashes: string[]): string {
  return hashes.length === 0 ? hash('sha256', '') : hashes.reduceRight((right, left) => nodeHash(left, right));
}

/** Told of each subtree as it becomes complete: the one of 2^height leaves, at that position in its row. */
export type OnSubtree = (height: number, position: number, hash: string) => void;

/** A tree that keeps only the roots of its complete subtrees, which is all that growing it needs. */
export class GrowingTree {
  constructor(
    public size = 0,
    readonly frontier: string[] = [],
  ) {}

  append(leaf: string, onSubtree?: OnSubtree): void {
    let subtree = leafHash(leaf);
    for (let position = this.size, height = 1; position % 2 === 1; height++) {
      position = (position - 1) / 2;
      subtree = nodeHash(this.frontier.pop() as string, subtree);
      onSubtree?.(height, position, subtree);
    }
    this.frontier.push(subtree);
    this.size++;
  }

  rootHash(): string {
    return joinSubtrees(this.frontier);
  }
}
