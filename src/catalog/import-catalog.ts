import { hash } from 'node:crypto';
import { accountOf } from '../accounts/store.ts';
import type { Books } from '../db/books.ts';
import { endsBatch } from '../db/writer.ts';
import type { Origin } from '../kernel/origin.ts';
import { Refusal } from '../kernel/refusal.ts';
import type { CatalogItem, ImportOptions, ImportResult } from '../schemas/catalog.ts';
import type { Services } from '../services.ts';
import { ChangeReport } from './change-report.ts';
import { catalogItems, catalogRow, itemBySku } from './store.ts';
import type { PriceList } from './upload/price-list.ts';
import { readJsonList } from './upload/read-json.ts';
import { sortedPieces } from './upload/sorted-pieces.ts';

export interface Upload {
  format: 'csv' | 'json';
  bytes: Buffer;
  /** From 0 to 1. Reading is the first half, and storing the second. */
  onProgress?(fraction: number): void;
}

const itemsPerStatement = 2000;

async function readUpload(
  { format, bytes, onProgress }: Upload,
  currency: string,
  options: ImportOptions,
): Promise<{ list: PriceList; columns?: ImportResult['columns'] } | Refusal> {
  const onRead = (bytesRead: number): void => onProgress?.(bytesRead / bytes.length / 2);
  if (format === 'csv') return (await import('./upload/read-csv.ts')).readCsvList(bytes, currency, options, onRead);
  const list = await readJsonList(bytes, currency, onRead);
  return list instanceof Refusal ? list : { list };
}

/** Compares some items with the catalog, and gives the ones that differ. */
async function differing(books: Books, items: CatalogItem[], report: ChangeReport): Promise<CatalogItem[]> {
  const keys = items.map(({ sku }) => [books.accountId, sku]);
  const [stored] = await books.bulk((session) => session.load([[itemBySku, keys]]));
  return items.filter((item, position) => report.note(item, stored?.[position]?.[0]));
}

/** All or nothing. The file is read before the lock is taken, and stored in pieces within one transaction. */
export async function importCatalog(
  { db, writer }: Services,
  origin: Origin,
  upload: Upload,
  options: ImportOptions,
): Promise<ImportResult | Refusal> {
  const { currency } = await accountOf(db, origin.accountId);
  const read = await readUpload(upload, currency, options);
  if (read instanceof Refusal) return read;
  const { list, columns } = read;
  const refusal = list.refusal();
  if (refusal) return refusal;
  const { dryRun = false } = options;
  const fileDigest = hash('sha256', upload.bytes);
  // In key order, a long list holds the lock for about a third as long.
  const pieces = await sortedPieces(list.skus(), itemsPerStatement);

  async function store(books: Books): Promise<ImportResult> {
    const report = new ChangeReport();
    let done = 0;
    for (const skus of pieces) {
      const items = skus.map((sku) => list.item(sku));
      const rows = (await differing(books, items, report)).map((item) => catalogRow(books.accountId, item));
      if (!dryRun && rows.length > 0) {
        await books.bulk((session) => session.flush([{ table: catalogItems, verb: 'put', rows }]));
      }
      done += items.length;
      upload.onProgress?.((1 + done / list.size) / 2);
    }
    const aboutCsv = columns && { skippedRows: list.skippedPlaces, columns };
    return { ...report.record(books, { fileDigest }), skipped: list.skipped, ...aboutCsv, dryRun };
  }
  return dryRun ? writer.preview(origin, store) : writer.run(origin, store, endsBatch);
}
