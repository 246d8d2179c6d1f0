import type { CatalogItem } from '../../../src/schemas/catalog.ts';

// The three lengths share no factor, so every combination comes up.
const colours = ['White', 'Red', 'Ivory', 'Blue', 'Green', 'Pink', 'Black'];
const materials = ['metal', 'glass', 'wooden', 'ceramic', 'paper', 'felt', 'enamel', 'wicker', 'cotton'];
const goods = ['lantern', 'mug', 'doormat', 'clock', 'jug', 'frame', 'candle', 'basket', 'tray', 'bowl', 'coat rack'];

/** The same items on every run, with SKUs out of order, as in a shop's export. */
export function priceList(count: number): CatalogItem[] {
  return Array.from({ length: count }, (_, index) => {
    const pick = (words: string[]) => words[index % words.length];
    return {
      sku: `S${scrambled(index).toString(36).toUpperCase().padStart(7, '0')}`,
      name: `${pick(colours)} ${pick(materials)} ${pick(goods)}, pattern ${index}`,
      unitPriceMinor: 25 + (scrambled(index) % 5000),
    };
  });
}

// Multiplying by an odd number is one-to-one on 32 bits, so no SKU repeats.
function scrambled(index: number): number {
  return Math.imul(index + 1, 0x9e3779b1) >>> 0;
}
