import { z } from 'zod';
import { readBytes } from '../http/body.ts';
import { type Route, route } from '../http/route.ts';
import { Refusal } from '../kernel/refusal.ts';
import { sizes } from '../kernel/sizes.ts';
import { validate } from '../kernel/validate.ts';
import {
  catalogItem,
  catalogPage,
  catalogQuery,
  catalogUpload,
  importOptions,
  importResult,
  sku,
} from '../schemas/catalog.ts';
import type { Services } from '../services.ts';
import { importCatalog } from './import-catalog.ts';
import { searchCatalog } from './search-catalog.ts';
import { withdrawItem } from './withdraw-item.ts';

// Windows calls a CSV file by Excel's type.
const csvTypes = ['text/csv', 'text/tab-separated-values', 'application/csv', 'application/vnd.ms-excel'];

export function catalogRoutes(services: Services): Route[] {
  const { db, writer } = services;
  return [
    route({
      name: 'putCatalog',
      method: 'put',
      path: '/v1/catalog',
      summary: 'Add and update items from JSON or CSV, all or nothing',
      roles: ['admin'],
      query: importOptions,
      body: catalogUpload,
      uploads: ['text/csv'],
      response: importResult,
      async handle({ caller, query, ctx }) {
        const bytes = await readBytes(ctx.req, sizes.catalogUploadBytes);
        if (bytes instanceof Refusal) return bytes;
        const declared = validate(importOptions, { encoding: query.encoding ?? (ctx.request.charset || undefined) });
        if (declared instanceof Refusal) return declared;
        const format = ctx.is(csvTypes) ? 'csv' : 'json';
        return importCatalog(services, caller, { format, bytes }, { ...query, ...declared });
      },
    }),
    route({
      name: 'searchCatalog',
      method: 'get',
      path: '/v1/catalog',
      summary: 'Search or list the catalog, in SKU order',
      roles: ['agent', 'admin', 'auditor'],
      query: catalogQuery,
      response: catalogPage,
      handle: ({ caller, query }) => searchCatalog(db, caller.accountId, query),
    }),
    route({
      name: 'withdrawItem',
      method: 'delete',
      path: '/v1/catalog/:sku',
      summary: 'Withdraw an item, so that it can no longer be ordered',
      roles: ['admin'],
      params: z.object({ sku }),
      response: catalogItem,
      handle: ({ caller, params }) => writer.run(caller, (books) => withdrawItem(books, params.sku)),
    }),
  ];
}
