import type { Books } from '../db/books.ts';
import type { CatalogItem, ChangeCounts } from '../schemas/catalog.ts';
import { ChangeReport } from './change-report.ts';
import { catalogItems, catalogRow, itemBySku } from './store.ts';

/** For a short list that commits with other changes. An upload goes through `importCatalog`. */
export async function putItems(books: Books, items: CatalogItem[]): Promise<ChangeCounts> {
  const { accountId } = books;
  await books.load(items.map(({ sku }) => itemBySku.of(accountId, sku)));
  const report = new ChangeReport();
  for (const item of items.toSorted((a, b) => (a.sku < b.sku ? -1 : 1))) {
    if (report.note(item, books.loaded(itemBySku.of(accountId, item.sku)))) {
      books.put(catalogItems, catalogRow(accountId, item));
    }
  }
  return report.record(books);
}
