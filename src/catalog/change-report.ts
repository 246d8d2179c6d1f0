import { createHash } from 'node:crypto';
import type { Books } from '../db/books.ts';
import type { CatalogItem, ChangeCounts } from '../schemas/catalog.ts';

const changesListed = 100;

interface Change extends CatalogItem {
  before: Omit<CatalogItem, 'sku'> | null;
}

/** Counts what an upload changes, and pins it down in one event of bounded size. */
export class ChangeReport {
  readonly counts: ChangeCounts = { added: 0, changed: 0, unchanged: 0 };
  private readonly listed: Change[] = [];
  private readonly hash = createHash('sha256');

  /** True if the item must be stored. */
  note({ sku, name, unitPriceMinor }: CatalogItem, stored: CatalogItem | undefined): boolean {
    if (stored?.name === name && stored.unitPriceMinor === unitPriceMinor) {
      this.counts.unchanged++;
      return false;
    }
    this.counts[stored ? 'changed' : 'added']++;
    // With members in this order, JSON.stringify gives the RFC 8785 form, and many times faster.
    this.hash.update(`${JSON.stringify({ name, sku, unitPriceMinor })}\n`);
    if (this.listed.length < changesListed) {
      const before = stored ? { name: stored.name, unitPriceMinor: stored.unitPriceMinor } : null;
      this.listed.push({ sku, name, unitPriceMinor, before });
    }
    return true;
  }

  /** An upload that changes nothing leaves no event. */
  record(books: Books, source: { fileDigest?: string } = {}): ChangeCounts {
    if (this.listed.length > 0) {
      books.record('catalog.updated', {
        ...this.counts,
        items: this.listed,
        digest: this.hash.digest('hex'),
        ...source,
      });
    }
    return this.counts;
  }
}
