import { sampleCatalog } from '../../catalog/sample-catalog.ts';
import { sizes } from '../../kernel/sizes.ts';
import type { FirstRun } from '../../schemas/console.ts';
import type { OrderRequest } from '../../schemas/orders.ts';

/** A small order that reaches the threshold, and so is stopped. Undefined if the sample catalog cannot make one. */
export function firstOrder({ prices, currency, approvalThresholdMinor }: FirstRun): OrderRequest | undefined {
  const terms = { reference: 'first-order', currency };
  const leastMinor = Math.max(1, approvalThresholdMinor);
  if (prices === 'stated') {
    const items = [{ description: 'A first order', unitPriceMinor: leastMinor, quantity: 1 }];
    return { ...terms, expectedTotalMinor: leastMinor, items };
  }
  const [cheapest] = sampleCatalog()
    .map(({ sku, unitPriceMinor }) => {
      const quantity = Math.ceil(leastMinor / unitPriceMinor);
      return { sku, quantity, totalMinor: quantity * unitPriceMinor };
    })
    .filter(({ quantity }) => quantity <= sizes.quantity)
    .sort((a, b) => a.totalMinor - b.totalMinor || a.quantity - b.quantity);
  if (!cheapest) return undefined;
  const { totalMinor, ...line } = cheapest;
  return { ...terms, expectedTotalMinor: totalMinor, items: [line] };
}

/** Nothing that a person typed is in it, so it needs no more quoting than this. */
export function curlLine(publicUrl: string, agentKey: string, order: OrderRequest): string {
  return [
    `curl '${publicUrl}/v1/orders'`,
    `-H 'Authorization: Bearer ${agentKey}'`,
    `-H 'Content-Type: application/json'`,
    `-d '${JSON.stringify(order)}'`,
  ].join(' \\\n  ');
}
