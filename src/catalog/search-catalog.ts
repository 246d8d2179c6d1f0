import type { Reader } from '../db/session.ts';
import type { CatalogItem, CatalogQuery } from '../schemas/catalog.ts';
import type { Page } from '../schemas/common.ts';
import { foldText } from './fold-text.ts';
import { findItems, itemView } from './store.ts';

/** In SKU order. A cursor is the last SKU in hex, so it needs no escaping in a URL. */
export async function searchCatalog(
  reader: Reader,
  accountId: string,
  { q = '', limit, cursor = '' }: CatalogQuery,
): Promise<Page<CatalogItem>> {
  // The longest word rules out the most rows, so it is tried first.
  const words = [...new Set(foldText(q).match(/\S+/g))].sort((a, b) => b.length - a.length);
  const afterSku = Buffer.from(cursor, 'hex').toString();
  const rows = await findItems(reader, accountId, { words, afterSku, limit: limit + 1 });
  const last = rows.length > limit ? rows[limit - 1] : undefined;
  return { data: rows.slice(0, limit).map(itemView), nextCursor: last ? Buffer.from(last.sku).toString('hex') : null };
}
