import { setImmediate } from 'node:timers/promises';

const textsPerTurn = 10_000;

function countAtOrBelow(sorted: string[], text: string): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] as string) <= text) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Sorts into pieces of at most this length. It is a sample sort, because one call to `sort` could last seconds. */
export async function sortedPieces(texts: string[], length: number): Promise<string[][]> {
  const bounds = texts.filter((_, position) => position % length === length - 1).sort();
  const buckets = Array.from({ length: bounds.length + 1 }, (): string[] => []);
  for (const [position, text] of texts.entries()) {
    buckets[countAtOrBelow(bounds, text)]?.push(text);
    if (position % textsPerTurn === 0) await setImmediate();
  }
  const pieces: string[][] = [];
  for (const bucket of buckets) {
    bucket.sort();
    for (let from = 0; from < bucket.length; from += length) pieces.push(bucket.slice(from, from + length));
    await setImmediate();
  }
  return pieces;
}
