import type { Books } from '../db/books.ts';
import { notFound, type Refusal } from '../kernel/refusal.ts';
import type { CatalogItem } from '../schemas/catalog.ts';
import { catalogItems, itemBySku, itemView } from './store.ts';

/** Placed orders keep their own copy of each line, so the row can go. */
export async function withdrawItem(books: Books, sku: string): Promise<CatalogItem | Refusal> {
  const row = await books.one(itemBySku.of(books.accountId, sku));
  if (!row) return notFound('item');
  const item = itemView(row);
  books.record('catalog.withdrawn', item);
  books.remove(catalogItems, row);
  return item;
}
