import { createReadStream } from 'node:fs';
import type { Command } from 'commander';
import { importCatalog, type Upload } from '../../catalog/import-catalog.ts';
import { putItems } from '../../catalog/put-items.ts';
import { sampleCatalog } from '../../catalog/sample-catalog.ts';
import { searchCatalog } from '../../catalog/search-catalog.ts';
import { withdrawItem } from '../../catalog/withdraw-item.ts';
import { sizes } from '../../kernel/sizes.ts';
import { validate } from '../../kernel/validate.ts';
import { plural, visibleText } from '../../kernel/visible-text.ts';
import { catalogItem, catalogQuery, type ImportResult, importOptions } from '../../schemas/catalog.ts';
import { type AccountOptions, accountOptions, withAccount } from '../account-scope.ts';
import { accepted } from '../context.ts';
import { examples, print, table } from '../output.ts';
import { moreRows, pageOptions, pagingNames } from '../paging.ts';
import { progress } from '../progress.ts';

const importNames = {
  encoding: '--encoding',
  skuColumn: '--sku-column',
  nameColumn: '--name-column',
  priceColumn: '--price-column',
  decimalMark: '--decimal-mark',
};
const skippedRowsShown = 10;

async function readUpload(file: string | undefined, isSample: boolean): Promise<Upload> {
  if (isSample === (file !== undefined)) throw new Error('Give either a file or --sample.');
  if (file === undefined) return { format: 'json', bytes: Buffer.from(JSON.stringify({ items: sampleCatalog() })) };
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of file === '-' ? process.stdin : createReadStream(file)) {
    size += chunk.length;
    if (size > sizes.catalogUploadBytes) throw new Error('A price list may be 50 MiB at most. Split it.');
    chunks.push(chunk);
  }
  return { format: /\.json$/i.test(file) ? 'json' : 'csv', bytes: Buffer.concat(chunks) };
}

function describeImport({ added, changed, unchanged, skipped, skippedRows, columns, dryRun }: ImportResult): string {
  const [adds, changes, same] = [added, changed, unchanged].map((count) => count.toLocaleString('en-US'));
  const lines = [`${adds} added, ${changes} changed, ${same} unchanged.`];
  if (columns)
    lines.push(`Read SKUs from "${columns.sku}", names from "${columns.name}" and prices from "${columns.price}".`);
  if (skipped > 0) {
    const rows = skippedRows?.slice(0, skippedRowsShown).join(', ');
    const which = rows ? `: ${rows}${skipped > skippedRowsShown ? ', …' : ''}` : '';
    lines.push(`Skipped ${plural(skipped, 'row')} with no item or a repeated one${which}.`);
  }
  if (dryRun) lines.push('This was a dry run, so nothing was stored.');
  return lines.map(visibleText).join('\n');
}

async function importFile(
  file: string | undefined,
  { account, json, sample = false, dryRun = false, ...typed }: AccountOptions & { sample?: boolean; dryRun?: boolean },
): Promise<void> {
  const options = { ...accepted(validate(importOptions, typed), importNames), dryRun };
  const upload = await readUpload(file, sample);
  await withAccount({ account }, async ({ services, origin }) => {
    const shown = progress('Importing');
    const onProgress = (fraction: number): void => shown.update(fraction, 1);
    const outcome = await importCatalog(services, origin, { ...upload, onProgress }, options).finally(shown.finish);
    const result = accepted(outcome, importNames, 'Nothing was imported.');
    print({ json }, result, () => describeImport(result));
  });
}

function search(words: string[], options: AccountOptions & { limit: string; cursor?: string }): Promise<void> {
  const typed = { q: words.join(' '), limit: options.limit, cursor: options.cursor };
  const query = accepted(validate(catalogQuery, typed), { ...pagingNames, q: '[words]' });
  return withAccount(options, async ({ db, account, money }) => {
    const page = await searchCatalog(db, account.id, query);
    const rows = page.data.map(({ sku, name, unitPriceMinor }) => [sku, name, money(unitPriceMinor)]);
    const whenEmpty = words.length > 0 ? 'No item matches.' : 'The catalog is empty.';
    print(options, page, () => table(['SKU', 'Name', 'Price>'], rows, whenEmpty) + moreRows(page));
  });
}

function set(sku: string, name: string, price: string, options: AccountOptions): Promise<void> {
  return withAccount(options, async ({ amount, change, money }) => {
    const typed = { sku, name, unitPriceMinor: amount(price, '<price>') };
    const item = accepted(validate(catalogItem, typed), { sku: '<sku>', name: '<name>' });
    await change((books) => putItems(books, [item]));
    print(options, item, () => visibleText(`${sku} (${name}) costs ${money(item.unitPriceMinor)}.`));
  });
}

function withdraw(sku: string, options: AccountOptions): Promise<void> {
  return withAccount(options, async ({ change }) => {
    const item = await change((books) => withdrawItem(books, sku));
    print(options, item, () => visibleText(`Withdrew ${item.sku} (${item.name}).`));
  });
}

export function define(command: Command): void {
  pageOptions(
    accountOptions(command.command('search [words...]').alias('list').description('find items by SKU or name')),
  ).action(search);
  accountOptions(command.command('import [file]'))
    .description('add and update items, all or nothing, from CSV ("-" for standard input) or a .json file')
    .option('--sample', 'import a dozen sample items in place of a file')
    .option('--dry-run', 'check and count, but store nothing')
    .option('--encoding <name>', 'if it is not UTF-8, such as windows-1252 or utf-16le')
    .option('--sku-column <heading>', 'if the heading is not a usual one')
    .option('--name-column <heading>', 'likewise for names')
    .option('--price-column <heading>', 'likewise for prices')
    .option('--decimal-mark <mark>', '"point" or "comma", to settle prices such as 1,234')
    .action(importFile);
  accountOptions(command.command('set <sku> <name> <price>').description('add or update one item')).action(set);
  accountOptions(command.command('withdraw <sku>').description('take an item off sale')).action(withdraw);
  examples(
    command,
    'catalog import prices.csv --dry-run',
    'catalog import supplier.csv --encoding windows-1252 --price-column "Trade price"',
    'catalog search field kit',
    'catalog set KIT-1 "Field kit" 8.09',
  );
}
