import { z } from 'zod';
import { type Route, route } from '../http/route.ts';
import { sizes } from '../kernel/sizes.ts';
import { catalogUpload } from '../schemas/catalog.ts';
import type { Services } from '../services.ts';
import { catalogItems } from './store.ts';

export function catalogRoutes({ writer }: Services): Route[] {
  return [
    route({
      name: 'putCatalog',
      method: 'put',
      path: '/v1/catalog',
      summary: 'Add and update items, all or nothing',
      roles: ['admin'],
      body: catalogUpload,
      bodyBytes: sizes.catalogUploadBytes,
      response: z.object({ items: z.int() }),
      handle: ({ caller, body }) =>
        writer.run(caller, (books) => {
          for (const item of body.items) books.put(catalogItems, { accountId: books.accountId, ...item });
          books.record('catalog.updated', { items: body.items.length });
          return { items: body.items.length };
        }),
    }),
  ];
}
