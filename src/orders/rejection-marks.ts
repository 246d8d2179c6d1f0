import { hash } from 'node:crypto';
import type { Purchase } from '../schemas/orders.ts';

/** Case, spacing, punctuation and unseen characters do not make a new thing. Hashed, so that any name fits an index. */
function comparable(name: string): string {
  return hash(
    'sha256',
    name
      .normalize('NFKC')
      .toLowerCase()
      .replace(/[\s\p{P}\p{C}\p{DI}]/gu, ''),
  ).slice(0, 24);
}

const skuMark = (sku: string): string => `sku ${sku}`;
const itemMark = (label: string): string => `item ${comparable(label)}`;
const merchantMarks = (merchant: string | null): string[] =>
  merchant === null ? [] : [`merchant ${comparable(merchant)}`];

/** A catalog line leaves its name too, so that it cannot come back as a stated line. */
export function marksToLeave({ items, merchant }: Purchase): string[] {
  const marks = items.flatMap(({ sku, name, description }) => [
    ...(sku === undefined ? [] : [skuMark(sku)]),
    itemMark(name ?? description ?? ''),
  ]);
  return [...new Set([...marks, ...merchantMarks(merchant)])];
}

export function marksToAvoid({ items, merchant }: Purchase): string[] {
  const marks = items.map(({ sku, description = '' }) => (sku === undefined ? itemMark(description) : skuMark(sku)));
  return items.some(({ sku }) => sku === undefined) ? [...marks, ...merchantMarks(merchant)] : marks;
}
