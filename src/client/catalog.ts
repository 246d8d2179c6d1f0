import type { CatalogItem, CatalogQuery, ImportOptions, ImportResult } from '../schemas/catalog.ts';
import { type CallOptions, type Listing, path, type Transport } from './transport.ts';

const uploadMs = 300_000;

export class Catalog {
  constructor(private readonly http: Transport) {}

  /** With `q`, searches it. */
  list(query?: Partial<CatalogQuery>, options?: CallOptions): Listing<CatalogItem> {
    return this.http.list('/v1/catalog', query, options);
  }

  /** Adds and updates items, all or nothing. */
  put(
    items: CatalogItem[],
    { signal, ...query }: Pick<ImportOptions, 'dryRun'> & CallOptions = {},
  ): Promise<ImportResult> {
    return this.http.json('PUT', '/v1/catalog', { json: { items }, query, takesMs: uploadMs, signal });
  }

  /** The same from a price list. For a file, pass `await fs.openAsBlob(path)`. */
  putCsv(csv: string | Blob, { signal, ...query }: ImportOptions & CallOptions = {}): Promise<ImportResult> {
    const upload = { type: 'text/csv', body: csv };
    return this.http.json('PUT', '/v1/catalog', { upload, query, takesMs: uploadMs, signal });
  }

  withdraw(sku: string, options?: CallOptions): Promise<CatalogItem> {
    return this.http.json('DELETE', path`/v1/catalog/${sku}`, options);
  }
}
