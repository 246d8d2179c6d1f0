import { plural } from '../kernel/visible-text.ts';
import { type Checkpoint, Fault, openCheckpoint } from './checkpoints.ts';
import { GrowingTree, type OnSubtree } from './merkle.ts';
import type { PublicKeys } from './verify-token.ts';

/** Rebuilds a log's tree as its events go by, to hold it against its own root and against earlier checkpoints. */
export class LogCheck {
  private readonly tree = new GrowingTree();
  private readonly earlier: Checkpoint[];
  /** The root at each earlier checkpoint's size, once the log has got there. */
  private readonly rootsBySize: Map<number, string | undefined>;

  constructor(publicKeys: PublicKeys, since: string[] = []) {
    this.earlier = since.map((token) => openCheckpoint(publicKeys, token, 'an earlier checkpoint'));
    this.earlier.sort((a, b) => a.size - b.size);
    this.rootsBySize = new Map(this.earlier.map(({ size }) => [size, undefined]));
  }

  get size(): number {
    return this.tree.size;
  }

  add(leaf: string, onSubtree?: OnSubtree): void {
    this.tree.append(leaf, onSubtree);
    if (this.rootsBySize.has(this.size)) this.rootsBySize.set(this.size, this.tree.rootHash());
  }

  finish({ accountId, size, rootHash }: Omit<Checkpoint, 'signedAt'>, rootName: string): void {
    if (this.size !== size) {
      const cause = this.size < size ? 'The last ones were removed' : 'Some were added';
      throw new Fault(`The log has ${plural(this.size, 'event')}, but ${rootName} covers ${size}. ${cause}.`);
    }
    let intact = 0;
    for (const earlier of this.earlier) {
      const name = `the checkpoint of ${earlier.signedAt}`;
      if (earlier.accountId !== accountId) {
        throw new Fault(`This log is of account ${accountId}, but ${name} is of ${earlier.accountId}.`);
      }
      if (earlier.size > size) {
        throw new Fault(
          `History was cut: ${name} covers ${plural(earlier.size, 'event')}, and this log has only ${size}.`,
        );
      }
      if (earlier.rootHash !== this.rootsBySize.get(earlier.size)) {
        throw new Fault(
          `History was rewritten: events ${intact} to ${earlier.size - 1} are not those that ${name} signed.`,
        );
      }
      intact = earlier.size;
    }
    if (rootHash !== this.tree.rootHash()) {
      throw new Fault(
        `An event from ${intact} to ${size - 1} was edited: the log does not hash to the root in ${rootName}.`,
      );
    }
  }
}
