import { type FieldError, invalidField, Refusal } from '../../kernel/refusal.ts';
import { shorten } from '../../kernel/visible-text.ts';
import type { ImportOptions, ImportResult } from '../../schemas/catalog.ts';
import { readRows } from './csv-rows.ts';
import { findLayout, type Layout } from './find-layout.ts';
import { headingKey, isOwnCurrency } from './headings.ts';
import { PriceColumn } from './price-column.ts';
import { mostItems, PriceList, tooManyItems } from './price-list.ts';
import { habitsOf } from './shop-exports.ts';

function columnLetters(column: number): string {
  return (column < 26 ? '' : columnLetters(Math.floor(column / 26) - 1)) + String.fromCharCode(65 + (column % 26));
}

function headingOf({ headings }: Layout, column: number): string {
  return shorten(headings[column]?.trim() ?? '', 40);
}

function cellPath(layout: Layout, row: number, column: number): string {
  return `row ${row}, column ${columnLetters(column)} (${headingOf(layout, column)})`;
}

/** Exports write '007 or ="007" to stop a spreadsheet from making a number or a formula of it. */
function unguarded(cell = ''): string {
  return cell.trim().replace(/^="(.*)"$|^'([\d=+@-].*)$/, '$1$2');
}

/** A stray delimiter or quotation mark moves cells, and another cell's number would be taken for the price. */
function whyMisaligned(cells: string[], { delimiter, headings, columns }: Layout): string | undefined {
  if (cells.length > headings.length && cells.slice(columns.price + 1).some((cell) => cell.trim() !== '')) {
    return `This has ${cells.length} cells under ${headings.length} headings. Put quotation marks around a cell that holds ${JSON.stringify(delimiter)}.`;
  }
  const hasSwallowedRow = (cell: string): boolean =>
    cell[0] === '"' && cell.includes('\n') && cell.includes(delimiter, cell.lastIndexOf('\n'));
  if (cells.some(hasSwallowedRow)) return 'A quotation mark opens a cell here, and is closed only in a later row.';
}

/**
 * An unquoted `1,250.00` makes a row one cell longer. That goes unseen where rows leave off their last cells, and the
 * price would be read as 1.
 */
function splitPriceCheck(layout: Layout, list: PriceList): ReadRow {
  const { delimiter, headings, columns } = layout;
  let suspect: FieldError | undefined;
  let hasShortRow = false;
  return (cells, row) => {
    const isReported = hasShortRow && suspect;
    if (delimiter !== ',' || isReported) return;
    const [price = '', next = ''] = [cells[columns.price], cells[columns.price + 1]];
    hasShortRow ||= cells.length < headings.length;
    if (/^\d{3}\.\d+$/.test(next) && /^\D*\d{1,3}$/.test(price)) {
      const message = `This may be ${price} or ${price},${next}. Put quotation marks around it, or write it with decimals.`;
      suspect ??= { path: cellPath(layout, row, columns.price), message };
    }
    if (hasShortRow && suspect) list.errors.push(suspect);
  };
}

const totalLabel = /^(?:(?:sub|grand )?totals?|sum|summe|gesamt|totaal|totale):?$/i;

/** A section heading, a row of units or a footnote has neither a price nor a full item, and a sum has no SKU of its own. */
function isRemark(sku: string, name: string, price: string): boolean {
  if (sku !== '' && name !== '') return false;
  const looksLikeSku = /\d/.test(sku) && !/\s/.test(sku);
  return totalLabel.test(sku || name) || (!/\p{N}/u.test(price) && !looksLikeSku);
}

type ReadRow = (cells: string[], row: number) => void;

function rowReader(layout: Layout, list: PriceList, prices: PriceColumn, currency: string): ReadRow {
  const { columns, headings } = layout;
  const habits = habitsOf(layout);
  const checkSplitPrice = splitPriceCheck(layout, list);
  const currencyColumn = headings.findIndex((heading) =>
    /^(currency(code)?|wahrung|devise)$/.test(headingKey(heading)),
  );

  return (cells, row) => {
    if (cells.every((cell) => cell.trim() === '')) return;
    const misaligned = whyMisaligned(cells, layout);
    if (misaligned) return void list.errors.push({ path: `row ${row}`, message: misaligned });
    const sku = unguarded(cells[columns.sku]);
    const name = habits.nameOf(cells, unguarded(cells[columns.name]).replace(/[\r\n]+/g, ' '));
    const price = unguarded(cells[columns.price]);
    const repeatsHeadings = sku === headings[columns.sku]?.trim() && price === headings[columns.price]?.trim();
    if (repeatsHeadings || habits.isNotAnItem(cells, sku, price) || isRemark(sku, name, price)) return list.skip(row);

    checkSplitPrice(cells, row);
    if (/^\d([.,]\d+)?E\+\d+$/.test(sku)) {
      return list.fault(row, 'sku', `A spreadsheet has rounded this to ${sku}. Format the column as text.`);
    }
    if (!isOwnCurrency(cells[currencyColumn]?.trim() ?? '', currency)) {
      const path = cellPath(layout, row, currencyColumn);
      return void list.errors.push({ path, message: `The account's currency is ${currency}.` });
    }
    prices.read(price, (unitPriceMinor) =>
      unitPriceMinor instanceof Refusal
        ? list.fault(row, 'unitPriceMinor', unitPriceMinor.detail)
        : list.add({ sku, name, unitPriceMinor }, row),
    );
  };
}

export interface CsvList {
  list: PriceList;
  columns: ImportResult['columns'];
}

export async function readCsvList(
  bytes: Buffer,
  currency: string,
  options: ImportOptions,
  onProgress: (bytesRead: number) => void,
): Promise<CsvList | Refusal> {
  const file = { bytes, encoding: options.encoding ?? 'utf-8' };
  const layout = await findLayout(file, options, currency);
  if (layout instanceof Refusal) return layout;
  const { delimiter, headings, headingRow, columns } = layout;
  const list = new PriceList(currency, (row, field) =>
    cellPath(layout, row, field === 'sku' || field === 'name' ? columns[field] : columns.price),
  );
  const prices = new PriceColumn(headingOf(layout, columns.price), currency, options);
  const readRow = rowReader(layout, list, prices, currency);

  const unreadable = await readRows({ ...file, delimiter, width: headings.length, onProgress }, (cells, row) => {
    if (row > headingRow) readRow(cells, row);
    return !list.isHopeless && prices.waiting.length <= mostItems;
  });
  if (unreadable) return unreadable;
  if (prices.waiting.length > mostItems) return tooManyItems();
  await prices.settle(() => !list.isHopeless);
  const inDoubt = list.errors.findIndex(({ message }) => message.includes(' is ambiguous: '));
  if (inDoubt >= 0) {
    const message = 'Or set this to "point" or "comma", to say which of them comes before the decimals.';
    list.errors.splice(inDoubt + 1, 0, { path: 'decimalMark', message });
  }
  if (list.size === 0 && list.errors.length === 0) {
    return invalidField('', `No row under the headings in row ${headingRow} has a SKU, a name and a price.`);
  }
  const [sku = '', name = '', price = ''] = [columns.sku, columns.name, columns.price].map((at) =>
    headingOf(layout, at),
  );
  return { list, columns: { sku, name, price } };
}
