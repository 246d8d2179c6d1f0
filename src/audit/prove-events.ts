import type { Reader } from '../db/session.ts';
import { type Subtree, siblingsOf } from '../proof/inclusion.ts';
import { GrowingTree, joinSubtrees, leafHash } from '../proof/merkle.ts';
import type { InclusionProof } from '../schemas/audit.ts';
import { eventsAfter, lowestStoredHeight, readNodes } from './store.ts';

const runLength = 2 ** lowestStoredHeight;

function nameOf({ height, position }: Subtree): string {
  return `${height} ${position}`;
}

/** Reads a few stored nodes and the 32 events around each leaf, however long the log is. */
export async function proveEvents(
  reader: Reader,
  accountId: string,
  size: number,
  leaves: { seq: number; body: string }[],
): Promise<InclusionProof[]> {
  const needed = leaves.flatMap(({ seq }) => siblingsOf(seq, size).flatMap(({ subtrees }) => subtrees));
  const stored = needed.filter(({ height }) => height >= lowestStoredHeight);
  const hashes = new Map((await readNodes(reader, accountId, stored)).map((node) => [nameOf(node), node.hash]));

  const unstored = needed.filter(({ height }) => height < lowestStoredHeight);
  for (const run of new Set(unstored.map(({ height, position }) => Math.floor((position * 2 ** height) / runLength)))) {
    const tree = new GrowingTree();
    for (const { seq, body } of await eventsAfter(reader, accountId, run * runLength - 1, runLength)) {
      hashes.set(nameOf({ height: 0, position: seq }), leafHash(body));
      tree.append(body, (height, position, hash) => {
        if (height < lowestStoredHeight)
          hashes.set(nameOf({ height, position: (run * runLength) / 2 ** height + position }), hash);
      });
    }
  }

  // A node that has been removed gives a path that does not verify.
  const hashOf = (subtree: Subtree): string => hashes.get(nameOf(subtree)) ?? '0'.repeat(64);
  return leaves.map(({ seq, body }) => ({
    seq,
    leaf: body,
    path: siblingsOf(seq, size).map(({ subtrees }) => joinSubtrees(subtrees.map(hashOf))),
  }));
}
