import type { Layout } from './find-layout.ts';
import { headingKey } from './headings.ts';

/** How one kind of file names its items, and which of its rows are not for sale by themselves. */
export interface Habits {
  /** Called for every row, in order. */
  nameOf(cells: string[], name: string): string;
  isNotAnItem(cells: string[], sku: string, price: string): boolean;
}

const plainSheet: Habits = { nameOf: (_, name) => name, isNotAnItem: () => false };

/** A product's title is on its first row only. Further rows are its variants and images. */
function shopify(handleColumn: number, optionColumns: number[]): Habits {
  const titles = new Map<string, string>();
  return {
    nameOf(cells, name) {
      const handle = cells[handleColumn]?.trim() ?? '';
      if (name !== '' && handle !== '') titles.set(handle, name);
      const title = name || titles.get(handle);
      if (!title) return '';
      const options = optionColumns.map((column) => cells[column]?.trim() ?? '');
      const variant = options.filter((value) => value !== '' && value !== 'Default Title').join(' / ');
      return variant ? `${title} - ${variant}` : title;
    },
    isNotAnItem: (_, sku) => sku === '',
  };
}

/** A variable or grouped product has a row without a price, and its variations follow with theirs. */
function wooCommerce(typeColumn: number): Habits {
  return {
    nameOf: (_, name) => name,
    isNotAnItem: (cells, sku, price) =>
      sku === '' || (price === '' && /\b(variable|grouped)\b/i.test(cells[typeColumn] ?? '')),
  };
}

export function habitsOf({ headings }: Layout): Habits {
  const keys = headings.map(headingKey);
  const columnsLike = (pattern: RegExp): number[] => keys.flatMap((key, column) => (pattern.test(key) ? column : []));
  const [handle] = columnsLike(/^(url)?handle$/);
  const hasShopifyHeading = columnsLike(/^(variantsku|variantprice|option1value)$/).length > 0;
  if (handle !== undefined && hasShopifyHeading)
    return shopify(handle, [/^option1value$/, /^option2value$/, /^option3value$/].flatMap(columnsLike));
  const [type] = columnsLike(/^(type|typ|tipo)$/);
  const hasWooPrice = columnsLike(/^(regularprice|regularerpreis|tarifregulier|precionormal)$/).length > 0;
  return type !== undefined && hasWooPrice ? wooCommerce(type) : plainSheet;
}
