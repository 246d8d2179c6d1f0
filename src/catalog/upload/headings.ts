import { currencyDigits } from '../../kernel/currencies.ts';
import { symbolsAtEitherEnd } from '../../kernel/currency-symbols.ts';
import { type FieldError, invalidFields, type Refusal } from '../../kernel/refusal.ts';
import { shorten } from '../../kernel/visible-text.ts';
import type { ImportOptions } from '../../schemas/catalog.ts';
import { foldText } from '../fold-text.ts';

const roles = ['sku', 'name', 'price'] as const;
type Role = (typeof roles)[number];
export type Columns = Record<Role, number>;

/** Without case, accents, spaces or punctuation. */
export function headingKey(heading: string): string {
  return foldText(heading).replace(/[^\p{L}\p{N}]/gu, '');
}

// A heading in an earlier group wins. Two in one group need an option, and all prices are one group.
const usualHeadings: Record<Role, string[][]> = {
  sku: [
    'sku variantsku productsku itemsku sellersku skucode ugs',
    `stockcode itemcode productcode itemnumber itemno partnumber partno articlenumber articleno artikelnummer artikelnr
     artnr varenummer`,
    'code codigo codice kod reference referencia ref',
  ].map(words),
  name: [
    'name productname itemname nom nombre nome naam navn namn nazwa bezeichnung artikelname designation libelle',
    'title producttitle titel titre titulo',
    'description productdescription itemdescription beschreibung descripcion descrizione descricao omschrijving',
    'product item artikel produit producto',
  ].map(words),
  price: [
    `price unitprice regularprice variantprice listprice itemprice priceeach priceperunit unitpriceminor preis
     einzelpreis stuckpreis regularerpreis prix prixunitaire tarifregulier precio preciounitario precionormal prezzo
     preco prijs pris cena`,
  ].map(words),
};

function words(list: string): string[] {
  return list.split(/\s+/);
}

interface Heading {
  column: number;
  text: string;
  key: string;
  isForeign: boolean;
}

const closingUnit = /(?:[\s_,]+in)?[\s_,]*(?:[([]\s*(?:in )?([^()[\]]{1,4})[)\]]|(\p{Sc})|(?<=[\s_])(\p{L}{2,3}))$/iu;

export function isOwnCurrency(symbol: string, currency: string): boolean {
  return symbol.replace(symbolsAtEitherEnd(currency), '') === '';
}

/** "Price (EUR)" is a price heading, and foreign to an account in another currency. */
function readHeading(cell: string, column: number, currency: string): Heading {
  const text = shorten(cell.trim(), 200);
  const match = closingUnit.exec(text);
  const unit = match?.slice(1).join('') ?? '';
  const isOwn = unit !== '' && isOwnCurrency(unit, currency);
  const isForeign = !isOwn && (currencyDigits.has(unit.toUpperCase()) || /\p{Sc}/u.test(unit));
  return { column, text, key: headingKey(isOwn || isForeign ? text.slice(0, match?.index) : text), isForeign };
}

function candidates(headings: Heading[], role: Role, named: string | undefined): Heading[] {
  const tests: ((heading: Heading) => boolean)[] = named
    ? [({ text }) => text === named.trim(), ({ text }) => text !== '' && headingKey(text) === headingKey(named)]
    : usualHeadings[role].map((group) => (heading) => group.includes(heading.key));
  const found = tests.map((test) => headings.filter(test)).find((matches) => matches.length > 0) ?? [];
  const atHome = found.filter(({ isForeign }) => !isForeign);
  return atHome.length > 0 ? atHome : found;
}

function quoted(headings: Heading[]): string {
  const texts = headings.filter(({ text }) => text !== '').map(({ text }) => JSON.stringify(shorten(text, 40)));
  return shorten(texts.join(', '), 600);
}

function whyUnusable(found: Heading[], all: Heading[], role: Role, currency: string): string | undefined {
  const noun = role === 'sku' ? 'SKU' : role;
  if (found.length === 0) return `No ${noun} column was found. Name one of these headings: ${quoted(all)}.`;
  if (found.length > 1) return `More than one column could hold the ${noun}. Name one of: ${quoted(found)}.`;
  if (role === 'price' && found[0]?.isForeign) return `${quoted(found)} is not in the account's currency, ${currency}.`;
}

export interface HeadingRow {
  /** How many of the three columns have a heading here. */
  likeness: number;
  columns: Columns | Refusal;
}

/** Reads a row as if it held the headings. */
export function readHeadings(cells: string[], options: ImportOptions, currency: string): HeadingRow {
  const headings = cells.map((cell, column) => readHeading(cell, column, currency));
  const columns: Partial<Columns> = {};
  const errors: FieldError[] = [];
  for (const role of roles) {
    const found = candidates(headings, role, options[`${role}Column`]);
    const message = whyUnusable(found, headings, role, currency);
    if (message) errors.push({ path: `${role}Column`, message });
    if (found[0]) columns[role] = found[0].column;
  }
  const likeness = Object.keys(columns).length;
  return { likeness, columns: errors.length > 0 ? invalidFields(errors) : (columns as Columns) };
}
