import { plural } from '../kernel/visible-text.ts';
import type { ToolCall } from '../schemas/actions.ts';
import type { PricedLine, Purchase } from '../schemas/orders.ts';
import type { Approval } from './store.ts';
import { riskOf } from './wording.ts';

// What both the mail and the review page list about a request.

export type Particular = [label: string, value: string | null];

/** Every value is the agent's own text. */
export function claimsOf(approval: Approval): Particular[] {
  const reference: Particular = ['Reference', approval.reference];
  if (approval.kind === 'action') return [['Tool', approval.subject.tool], reference];
  const { merchant, recipient, note } = approval.subject;
  return [['Merchant', merchant], ['Recipient', recipient], reference, ["Agent's note", note || null]];
}

export function impactOf(call: ToolCall): Particular[] {
  return [
    ['Risk', riskOf(call).replace(/^./, (first) => first.toUpperCase())],
    ['Can be undone', call.reversible ? 'Yes' : 'No'],
    ['Affects', call.affectedCount === null ? null : plural(call.affectedCount, 'item')],
  ];
}

export function isStated(line: PricedLine): boolean {
  return line.sku === undefined;
}

export interface Excerpt {
  lines: PricedLine[];
  /** What comes between the lines and the total: the lines left out, tax and shipping. */
  sums: [label: string, amountMinor: number][];
}

/** A long order shows its dearest lines, so that nothing costly can hide at the end of it. */
export function excerptOf({ items, taxMinor, shippingMinor }: Purchase, mostLines: number): Excerpt {
  const sorted = items.length > mostLines ? items.toSorted((a, b) => b.totalMinor - a.totalMinor) : items;
  const rest = sorted.slice(mostLines);
  const sums: Excerpt['sums'] = [];
  if (rest.length > 0) {
    sums.push([plural(rest.length, 'other line'), rest.reduce((sum, line) => sum + line.totalMinor, 0)]);
  }
  if (taxMinor > 0) sums.push(['Tax, as the agent states it', taxMinor]);
  if (shippingMinor > 0) sums.push(['Shipping, as the agent states it', shippingMinor]);
  return { lines: sorted.slice(0, mostLines), sums };
}

export const statedPricesWarning =
  "A stated price is the agent's own claim. It is not from your catalog, and Countersign has not checked it.";
