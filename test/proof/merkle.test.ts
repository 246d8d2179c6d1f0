import fc from 'fast-check';
import t from 'tap';
import { siblingsOf, verifyInclusion } from '../../src/proof/inclusion.ts';
import { GrowingTree, leafHash } from '../../src/proof/merkle.ts';
import { naivePath, naiveRoot } from '../support/naive-tree.ts';

const seeded = { seed: 6962, numRuns: 60 };
const leaves = fc.array(fc.string({ unit: 'binary' }), { minLength: 1, maxLength: 150, size: 'max' });

t.test('the growing tree agrees with a naive one at every size, also when resumed from its frontier', async (t) => {
  const all = Array.from({ length: 130 }, (_, index) => `événement ${index}`);
  let tree = new GrowingTree();
  const roots = [tree.rootHash()];
  for (const leaf of all) {
    tree = new GrowingTree(tree.size, [...tree.frontier]);
    tree.append(leaf);
    roots.push(tree.rootHash());
  }
  t.strictSame(
    roots,
    roots.map((_, size) => naiveRoot(all.slice(0, size))),
  );
});

t.test('a naive path verifies, and not for another leaf, place, path or root', async (t) => {
  const property = fc.property(leaves, fc.nat(), (texts, pick) => {
    const all = texts.map((text, index) => `${index} ${text}`);
    const index = pick % all.length;
    const path = naivePath(all, index);
    const claim = { index, size: all.length, leafHash: leafHash(all[index]), path, rootHash: naiveRoot(all) };
    const other = leafHash('other');
    const wrong = [
      { leafHash: other },
      { rootHash: other },
      { index: index + 1 },
      { index: index - 1 },
      { size: all.length * 2 },
      { path: [...path, other] },
      ...path.flatMap((_, level) => [{ path: path.with(level, other) }, { path: path.with(level, '') }]),
    ];
    return verifyInclusion(claim) && wrong.every((change) => !verifyInclusion({ ...claim, ...change }));
  });
  t.doesNotThrow(() => fc.assert(property, seeded));
});

t.test("a leaf's siblings cover every other leaf, also past 32 bits", async (t) => {
  const property = fc.property(fc.maxSafeNat(), fc.maxSafeNat(), (a, b) => {
    const [index, size] = [Math.min(a, b), Math.max(a, b) + 1];
    const subtrees = siblingsOf(index, size).flatMap((sibling) => sibling.subtrees);
    const covered = subtrees.reduce((sum, { height }) => sum + 2 ** height, 0);
    return covered === size - 1 && subtrees.every(({ position }) => Number.isInteger(position));
  });
  t.doesNotThrow(() => fc.assert(property, seeded));
});
