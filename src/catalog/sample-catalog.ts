import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import type { CatalogItem } from '../schemas/catalog.ts';

/** A dozen items to try things with. Their prices are the same count of minor units in any currency. */
export function sampleCatalog(): CatalogItem[] {
  // The package finds itself by name, since this file lies one folder deeper in dist than in the source.
  const root = dirname(createRequire(import.meta.url).resolve('countersign/package.json'));
  return JSON.parse(readFileSync(join(root, 'fixtures', 'catalog.json'), 'utf8')).items;
}
