import type { CatalogItem } from '../schemas/catalog.ts';
import { type CallOptions, type Listing, path, type Transport } from './transport.ts';

const uploadMs = 300_000;

export class Catalog {
  constructor(private readonly http: Transport) {}

  /** With `q`, searches it. */
  list(query?: { q?: string; limit?: number; cursor?: string }, options?: CallOptions): Listing<CatalogItem> {
    return this.http.list('/v1/catalog', query, options);
  }

  /** Adds and updates items, all or nothing. */
  put(items: CatalogItem[], options?: CallOptions): Promise<{ items: number }> {
    return this.http.json('PUT', '/v1/catalog', { ...options, json: { items }, takesMs: uploadMs });
  }

  withdraw(sku: string, options?: CallOptions): Promise<CatalogItem> {
    return this.http.json('DELETE', path`/v1/catalog/${sku}`, options);
  }
}
