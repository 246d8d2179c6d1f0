import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { stringify } from 'csv-stringify/sync';
import fc from 'fast-check';
import t from 'tap';
import { readCsvList } from '../../src/catalog/upload/read-csv.ts';
import { readJsonList } from '../../src/catalog/upload/read-json.ts';
import { sortedPieces } from '../../src/catalog/upload/sorted-pieces.ts';
import { toDecimal } from '../../src/kernel/money.ts';
import { Refusal } from '../../src/kernel/refusal.ts';

const fixture = (name) => readFileSync(new URL(`../../fixtures/price-lists/${name}.csv`, import.meta.url));

function outcome(list): any {
  const refusal: any = list instanceof Refusal ? list : list.refusal();
  if (refusal) return { errors: refusal.evidence.errors.map(({ path, message }) => `${path}: ${message}`) };
  return { items: list.skus().map((sku) => Object.values(list.item(sku))), skipped: list.skippedPlaces };
}

async function csv(file, { currency = 'USD', ...options }: any = {}) {
  const read = await readCsvList(Buffer.from(file), currency, options, () => {});
  return outcome(read instanceof Refusal ? read : read.list);
}

const json = async (file) => outcome(await readJsonList(Buffer.from(file), 'USD', () => {}));

t.test('a Shopify export: variants take their title from the first row, and images are no items', async (t) => {
  t.strictSame(await csv(fixture('shopify')), {
    items: [
      ['JKT-S-RED', 'Rain jacket - S / Red', 8900],
      ['JKT-M-RED', 'Rain jacket - M / Red', 9450],
      ['00123', 'Field kit', 809],
    ],
    skipped: [4, 6],
  });
});

t.test('a WooCommerce export: regular prices, and parents are no items', async (t) => {
  t.strictSame(await csv(fixture('woocommerce')), {
    items: [
      ['JKT-S', 'Rain jacket - S', 8900],
      ['JKT-M', 'Rain jacket - M', 9450],
      ['KIT-1', 'Field kit', 809],
    ],
    skipped: [2, 6],
  });
});

t.test('German Excel: sep=, a title, a section, a sum, and an encoding that must be named', async (t) => {
  const file = fixture('excel-german-windows-1252');
  t.match(await csv(file, { currency: 'EUR' }), { errors: [/^encoding: The file is not UTF-8.*windows-1252/] });
  t.match(await csv(file, { encoding: 'windows-1252' }), {
    errors: [/"Preis \(€\)" is not in the account's currency/],
  });
  t.strictSame(await csv(file, { currency: 'EUR', encoding: 'windows-1252' }), {
    items: [
      ['00123', 'Größe M, Rucksack', 124_950],
      ['K-1', 'Maßband; 50 m', 240],
      ['S-1', 'Stift', 500],
      ['Z-3', 'Zelt', 120_000],
    ],
    skipped: [5, 11],
  });
});

t.test('other forms of the same row', async (t) => {
  for (const [form, file, options] of [
    ['Google Sheets', 'SKU,Name,Price\r\n007,Pen,"$1,002.40"'],
    ['accounting format', 'SKU,Name,Price\n007,Pen," $1,002.40 "\n'],
    [
      'Unicode Text',
      Buffer.from('\ufeffSKU\tName\tPrice\r\n007\tPen\t1002.4\r\n', 'utf16le'),
      { encoding: 'utf-16le' },
    ],
    ['an empty cell between tabs', 'SKU\tNote\tName\tPrice\n007\t\tPen\t1002.4'],
    ['spaces and old Mac line ends', ' stock code , DESCRIPTION , unit_price\r\r007, "Pen", 1002.40\r'],
    ['a guarded SKU', 'SKU,Name,Price\n"=""007""",Pen,1002.40'],
    ['units and repeated headings', 'SKU,Name,Price\n,,$\n007,Pen,1002.40\nSKU,Name,Price\n007,Pen,1002.4'],
    ['a price for each currency', 'SKU,Name,Price (EUR),price_usd\n007,Pen,9.00,1002.40'],
    ['minor units', 'sku,name,unitPriceMinor\n007,Pen,100240'],
    [
      'named columns',
      'No.,What,Price,Trade\n007,Pen,9,1002.40',
      { skuColumn: 'no', nameColumn: 'What', priceColumn: 'TRADE' },
    ],
  ] as any) {
    t.strictSame((await csv(file, options)).items, [['007', 'Pen', 100_240]], form);
  }
  t.strictSame((await csv('SKU,Name,Price\nR-1,12" ruler,2')).items, [['R-1', '12" ruler', 200]]);
});

t.test('1,234 is read only once the file or an option has shown the decimal mark', async (t) => {
  const prices = async (rows, options?) => {
    const { items, errors } = await csv(
      `SKU;Name;Price\n${rows.map((price, at) => `S${at};Item;${price}`).join('\n')}`,
      options,
    );
    return errors ?? items.sort().map(([, , price]) => price);
  };
  t.match(await prices(['1,234', '5']), [/^row 2, column C \(Price\): "1,234" is ambiguous/, /^decimalMark: /]);
  t.strictSame(await prices(['1,234', '5.50']), [123_400, 550]);
  t.strictSame(await prices(['1,234', '5'], { decimalMark: 'point' }), [123_400, 500]);
  t.match(await prices(['1,234', '5,50']), [/too many decimals/]);
  t.match(await prices(['1,234', '5,50', '5.50']), [/ambiguous/]);
  t.strictSame(await prices(['1.234', '5,5'], { currency: 'KWD' }), [1_234_000, 5500]);
});

t.test('a fault names its row and column', async (t) => {
  for (const [rows, error] of [
    ['A1,"Two\nlines",1\n\nA2,Pen,0.125', /^row 4, column C \(Price\): "0.125" has too many decimals/],
    ['A1,Pen,1\nA1,Pen,2', /^row 3, column C \(Price\): SKU "A1" costs \$2.00 here and \$1.00 at row 2/],
    ['A1,Pen,', /^row 2, column C \(Price\): Give an amount/],
    [',Pen,1', /^row 2, column A \(SKU\): This must not be empty/],
    ['A1,,1', /^row 2, column B \(Name\): This must not be empty/],
    ['A1,P\0n,1', /^row 2, column B \(Name\): .*NUL/],
    ['5.01235E+12,Pen,1', /^row 2, column A \(SKU\): A spreadsheet has rounded/],
    ['A1,Pen,2,40', /^row 2: This has 4 cells under 3 headings/],
    ['A1,Pen,1\nA2,"Pen,1\nA3,Ink,2', /^row 3: A quotation mark opens a cell here, and nothing closes it/],
    ['A1,"Pen,1\nA2,"Ink",2', /^row 2: A quotation mark .* closed only in a later row/],
    [','.repeat(2_000_000), /^row 2: This runs past 1 MiB/],
  ] as const) {
    t.match(await csv(`SKU,Name,Price\n${rows}`), { errors: [error] });
  }
  t.match(await csv('SKU,Name,Price,Currency\nA1,Pen,1,EUR'), { errors: [/^row 2, column D \(Currency\)/] });
  t.equal((await csv(`SKU,Name,Price\n${'A1,Pen,free\n'.repeat(5000)}`)).errors.length, 100);
});

t.test('a file without a clear table says what is missing', async (t) => {
  t.match(await csv('Prices\nSKU;Name;Cost\nA1;Pen;1'), { errors: [/^priceColumn: No price .*"SKU", "Name", "Cost"/] });
  t.match(await csv('SKU,Name,Price,Unit price\nA1,Pen,1,2'), { errors: [/^priceColumn: More than one column/] });
  t.match(await csv('SKU,Name,Price\n'), { errors: [/No row under the headings/] });
  t.match(await csv('hello'), { errors: [/No row of headings/] });
  t.match(await csv(''), { errors: [/empty/] });
});

const names = fc
  .string({ unit: fc.constantFrom(...'ab é語😀,;\t"\\[]{}|1'), maxLength: 12 })
  .map((middle) => `N${middle}.`);
const lists = fc
  .array(fc.tuple(names, fc.nat(99_999_999)), { minLength: 1, maxLength: 8 })
  .map((rows) => rows.map(([name, price], at) => [`00${at}`, name, price]));

t.test('any list survives any dialect of CSV', async () => {
  const dialects = fc.record({
    delimiter: fc.constantFrom(',', ';', '\t'),
    record_delimiter: fc.constantFrom('\n', '\r\n'),
    bom: fc.boolean(),
    quoted: fc.boolean(),
  });
  const locales = fc.constantFrom(
    ...['en-US', 'de-DE', 'fr-FR', 'de-CH'].map(
      (locale) => new Intl.NumberFormat(locale, { style: 'currency', currency: 'EUR' }),
    ),
  );
  await fc.assert(
    fc.asyncProperty(lists, dialects, locales, fc.boolean(), async (items, dialect, format, hasTitle) => {
      const rows = items.map(([sku, name, price]) => [
        name,
        'x',
        format.format(toDecimal(price as number, 'EUR')),
        sku,
      ]);
      const table = [...(hasTitle ? [['Price list, 2027']] : []), ['Title', 'Note', 'Price', 'sku'], ...rows];
      assert.deepEqual((await csv(stringify(table, dialect), { currency: 'EUR' })).items, items);
    }),
    { seed: 4180, numRuns: 150 },
  );
});

t.test('damaged CSV gives items or a refusal, and never throws', async () => {
  const scraps = fc.constantFrom('A1', 'Pen', '1', '2,4', '1.234', ',', ',', ';', '"', '\n', '\r', ' ', '\0', '€');
  await fc.assert(
    fc.asyncProperty(fc.array(scraps, { maxLength: 30 }), fc.uint8Array({ maxLength: 1 }), async (text, tail) => {
      const { items, errors } = await csv(Buffer.concat([Buffer.from(`SKU,Name,Price\n${text.join('')}`), tail]));
      return errors?.length > 0 || items.every(([sku, name, price]) => sku && name && Number.isSafeInteger(price));
    }),
    { seed: 4180, numRuns: 300 },
  );
});

t.test('JSON that is read in pieces gives what JSON.parse gives', async (t) => {
  const items = fc
    .sample(names, { seed: 8259, numRuns: 4000 })
    .map((name, at) => ({ sku: `S${at}`, name, unitPriceMinor: at }));
  t.ok(isDeepStrictEqual((await json(JSON.stringify({ items }, null, 1))).items, items.map(Object.values)));
  t.strictSame((await json('\ufeff{"items": []}')).items, []);

  const item = JSON.stringify(items[0]);
  for (const [text, error] of [
    [
      JSON.stringify({ items: [...items, { sku: 'X', name: 'X', unitPriceMinor: 1.5 }] }),
      /^items\[4000\].unitPriceMinor/,
    ],
    [`{"items": [${item}], "item": 1}`, /^item: There is no such field/],
    [`{"items": [], "items": [${item}]}`, /given twice/],
    [`{"items": [${item}${' '.repeat(70_000)},]}`, /ends with a comma/],
    [`{"items": [${item}`, /not JSON/],
    [`{"items": [${item}}`, /not JSON/],
    [`{"other": [${item}]}`, /./],
    [`[${item}]`, /expected object/],
    [`{"items": ${'['.repeat(3_000_000)}`, /^: Give \{"items"/],
    ['SKU,Name,Price', /text\/csv/],
  ] as const) {
    t.match(await json(text), { errors: [error] });
  }
});

t.test('sorting in pieces loses nothing', async () => {
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.string(), { size: 'medium' }),
      fc.integer({ min: 1, max: 9 }),
      async (texts, length) => {
        const pieces = await sortedPieces(texts, length);
        assert.deepEqual(pieces.flat(), texts.toSorted());
        assert.ok(pieces.every((piece) => piece.length > 0 && piece.length <= length));
      },
    ),
    { seed: 1, numRuns: 50 },
  );
});

t.test('a price that a comma may have split is refused where rows leave off their last cells', async (t) => {
  for (const rows of ['Z1,Desk,1,250.00\nZ2,Lamp,40.00', 'Z2,Lamp,40.00\nZ1,Desk,1,250.00']) {
    t.match(await csv(`SKU,Name,Price,Notes\n${rows}`), { errors: [/column C \(Price\): This may be 1 or 1,250.00/] });
  }
  t.strictSame((await csv('SKU,Name,Price,Cost\nZ1,Desk,450,320.50')).items, [['Z1', 'Desk', 45_000]]);
});

t.test('a column named Handle does not make a Shopify export', async (t) => {
  const file = 'SKU,Name,Handle,Price\nK1,Bread knife,Oak,20\nK2,,Oak,25';
  t.match(await csv(file), { errors: [/^row 3, column B \(Name\): This must not be empty/] });
});
