import { Table } from '../db/table.ts';
import type { CatalogItem } from '../schemas/catalog.ts';

export interface CatalogRow extends CatalogItem {
  accountId: string;
}

export const catalogItems = new Table<CatalogRow>({
  name: 'catalog_items',
  primaryKey: ['accountId', 'sku'],
  columns: { accountId: 'text', sku: 'text', name: 'text', unitPriceMinor: 'integer' },
  mutable: ['name', 'unitPriceMinor'],
});

export const itemBySku = catalogItems.lookup({ by: ['accountId', 'sku'] });
