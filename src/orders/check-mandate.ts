import type { Standing } from '../gate/admit.ts';
import { Refusal } from '../kernel/refusal.ts';
import type { QuoteRequest } from '../schemas/orders.ts';

/** A to Z only: wider folding would let a look-alike, such as the Kelvin sign for K, onto an allow-list. */
function foldCase(name: string): string {
  return name.replace(/[A-Z]+/g, (capitals) => capitals.toLowerCase());
}

function outside(field: string, detail: string): Refusal {
  return new Refusal('outside_mandate', detail, { field });
}

function refuseUnlisted(
  field: 'merchant' | 'recipient',
  allowed: string[] | null,
  name: string | undefined,
): Refusal | undefined {
  if (allowed === null) return;
  if (name === undefined) return outside(field, `The mandate lists the allowed ${field}s, so the order must name one.`);
  if (allowed.includes(name) || allowed.map(foldCase).includes(foldCase(name))) return;
  return outside(field, `This ${field} is not on the mandate's list.`);
}

function refuseStatedPrices({ items, taxMinor, shippingMinor }: QuoteRequest): Refusal | undefined {
  const rule = 'The mandate allows catalog prices only';
  if (items.some((line) => line.sku === undefined)) return outside('items', `${rule}, so each line needs a sku.`);
  if (taxMinor) return outside('taxMinor', `${rule}, so the order cannot state tax.`);
  if (shippingMinor) return outside('shippingMinor', `${rule}, so the order cannot state shipping.`);
}

export function refuseOutsideMandate(
  { account, agent: { mandate } }: Standing,
  request: QuoteRequest,
): Refusal | undefined {
  if (request.currency !== account.currency)
    return outside('currency', `This account pays in ${account.currency} only.`);
  return (
    refuseUnlisted('merchant', mandate.merchants, request.merchant) ??
    refuseUnlisted('recipient', mandate.recipients, request.recipient) ??
    (mandate.statedPrices ? undefined : refuseStatedPrices(request))
  );
}
