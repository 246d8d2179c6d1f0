import type { Reader } from '../db/session.ts';
import { Table } from '../db/table.ts';
import type { CatalogItem } from '../schemas/catalog.ts';
import { foldText } from './fold-text.ts';

export interface CatalogRow extends CatalogItem {
  accountId: string;
  searchText: string;
}

export const catalogItems = new Table<CatalogRow>({
  name: 'catalog_items',
  primaryKey: ['accountId', 'sku'],
  columns: { accountId: 'text', sku: 'text', name: 'text', unitPriceMinor: 'integer', searchText: 'text' },
  mutable: ['name', 'unitPriceMinor', 'searchText'],
});

export const itemBySku = catalogItems.lookup({
  by: ['accountId', 'sku'],
  only: ['accountId', 'sku', 'name', 'unitPriceMinor'],
});

export function catalogRow(accountId: string, { sku, name, unitPriceMinor }: CatalogItem): CatalogRow {
  return { accountId, sku, name, unitPriceMinor, searchText: foldText(`${sku} ${name}`) };
}

export function itemView({ sku, name, unitPriceMinor }: CatalogItem): CatalogItem {
  return { sku, name, unitPriceMinor };
}

export interface ItemFilter {
  /** Folded with `foldText`. */
  words: string[];
  afterSku: string;
  limit: number;
}

export function findItems(reader: Reader, accountId: string, filter: ItemFilter): Promise<CatalogRow[]> {
  return reader.rows(catalogItems, (query) => {
    for (const word of filter.words) {
      query.whereRaw("search_text like ? escape '!'", [`%${word.replace(/[!%_]/g, '!$&')}%`]);
    }
    return query.where({ accountId }).where('sku', '>', filter.afterSku).orderBy('sku').limit(filter.limit);
  });
}
