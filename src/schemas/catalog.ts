import { z } from 'zod';
import { sizes } from '../kernel/sizes.ts';
import { amountMinor, name, pageOf, pageQuery, text } from './common.ts';

export const sku = text(sizes.nameCharacters);

export const catalogItem = z
  .strictObject({ sku, name: text(sizes.descriptionCharacters), unitPriceMinor: amountMinor })
  .meta({ id: 'CatalogItem' });
export type CatalogItem = z.output<typeof catalogItem>;

export const catalogUpload = z.strictObject({ items: z.array(catalogItem) });

export const catalogPage = pageOf(catalogItem);

export const catalogQuery = z.strictObject({
  q: z
    .string()
    .max(sizes.nameCharacters)
    .optional()
    .describe('Words that must all be in the SKU or name, in any letter case and with or without accents.'),
  limit: pageQuery.shape.limit,
  cursor: z
    .string()
    .regex(/^(?:0[1-9a-f]|[1-9a-f][0-9a-f]){1,600}$/, 'Pass the nextCursor of the page before.')
    .optional(),
});
export type CatalogQuery = z.output<typeof catalogQuery>;

const encoding = z.string().refine((label) => {
  try {
    return Boolean(new TextDecoder(label));
  } catch {
    return false;
  }
}, 'Give an encoding such as utf-8, windows-1252, utf-16le or shift_jis.');

export const importOptions = z.strictObject({
  dryRun: z.stringbool().optional().describe('Check and count, but store nothing.'),
  encoding: encoding.optional().describe('Of a CSV file that is not UTF-8, such as windows-1252.'),
  skuColumn: name.optional().describe('The heading of the CSV column that holds SKUs.'),
  nameColumn: name.optional().describe('The heading of the CSV column that holds names.'),
  priceColumn: name.optional().describe('The heading of the CSV column that holds prices.'),
  decimalMark: z.enum(['point', 'comma']).optional().describe('Settles CSV prices such as 1,234.'),
});
export type ImportOptions = z.output<typeof importOptions>;

const changeCounts = z.object({ added: z.int(), changed: z.int(), unchanged: z.int() });
export type ChangeCounts = z.output<typeof changeCounts>;

export const importResult = changeCounts
  .extend({
    skipped: z.int().describe('Rows that repeat an item or hold none, such as a section heading or a product image.'),
    skippedRows: z.array(z.int()).optional().describe('The first 100 of those rows in a CSV file.'),
    columns: z
      .object({ sku: z.string(), name: z.string(), price: z.string() })
      .optional()
      .describe('The CSV headings that were read.'),
    dryRun: z.boolean(),
  })
  .meta({ id: 'CatalogImport' });
export type ImportResult = z.output<typeof importResult>;
