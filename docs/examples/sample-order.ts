import type { Countersign } from 'countersign/client';

/** Enough of the catalog's first priced item to reach the agent's threshold, so that a person has to decide. */
export async function sampleOrder(client: Countersign) {
  const { currency, thresholdMinor } = await client.me();
  for await (const { sku, unitPriceMinor } of client.catalog.list()) {
    if (unitPriceMinor === 0) continue;
    const quantity = Math.max(1, Math.ceil(thresholdMinor / unitPriceMinor));
    return { currency, expectedTotalMinor: quantity * unitPriceMinor, items: [{ sku, quantity }] };
  }
  throw new Error('The catalog is empty. Add a price list with: countersign catalog import FILE');
}
