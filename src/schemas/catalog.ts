import { z } from 'zod';
import { sizes } from '../kernel/sizes.ts';
import { amountMinor, text } from './common.ts';

export const sku = text(sizes.nameCharacters);

export const catalogItem = z
  .strictObject({ sku, name: text(sizes.descriptionCharacters), unitPriceMinor: amountMinor })
  .meta({ id: 'CatalogItem' });
export type CatalogItem = z.output<typeof catalogItem>;

export const catalogUpload = z.strictObject({ items: z.array(catalogItem) });
