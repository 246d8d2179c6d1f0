import { itemBySku } from '../catalog/store.ts';
import type { Books } from '../db/books.ts';
import type { Want } from '../db/table.ts';
import { type FieldError, invalidField, invalidFields, type Refusal } from '../kernel/refusal.ts';
import type { PricedLine, Purchase, QuoteRequest, RequestedLine } from '../schemas/orders.ts';

export interface Priced {
  purchase: Purchase;
  totalMinor: number;
}

export function priceWants(accountId: string, lines: RequestedLine[]): Want[] {
  return lines.filter(({ sku }) => sku !== undefined).map(({ sku }) => itemBySku.of(accountId, sku as string));
}

/** The parts of a request other than its lines, with what was left out filled in. */
export function particularsOf(request: QuoteRequest): Omit<Purchase, 'items'> {
  const { taxMinor = 0, shippingMinor = 0, merchant = null, recipient = null, note = null, metadata = null } = request;
  return { taxMinor, shippingMinor, merchant, recipient, note, metadata };
}

function priceLine(
  books: Books,
  { sku, description, unitPriceMinor = 0, quantity }: RequestedLine,
): PricedLine | undefined {
  if (sku === undefined) return { description, unitPriceMinor, quantity, totalMinor: unitPriceMinor * quantity };
  const item = books.loaded(itemBySku.of(books.accountId, sku));
  return (
    item && {
      sku,
      name: item.name,
      unitPriceMinor: item.unitPriceMinor,
      quantity,
      totalMinor: item.unitPriceMinor * quantity,
    }
  );
}

/** The catalog items must have been loaded with `priceWants`. */
export function priceOrder(books: Books, request: QuoteRequest): Priced | Refusal {
  const items: PricedLine[] = [];
  const unknown: FieldError[] = [];
  for (const [position, line] of request.items.entries()) {
    const priced = priceLine(books, line);
    if (priced) items.push(priced);
    else
      unknown.push({ path: `items[${position}].sku`, message: `The catalog has no SKU ${JSON.stringify(line.sku)}.` });
  }
  if (unknown.length > 0) return invalidFields(unknown, 'unknown_item');

  const purchase = { items, ...particularsOf(request) };
  const totalMinor = items.reduce((sum, line) => sum + line.totalMinor, purchase.taxMinor + purchase.shippingMinor);
  // No part is negative, so a safe total means that every step was exact.
  if (!Number.isSafeInteger(totalMinor)) return invalidField('items', 'The total is too large to keep exactly.');
  return { purchase, totalMinor };
}
