import { randomUUID } from 'node:crypto';

// Every contender is asked about the same two purchases: one under the threshold and one over it.
export const thresholdMinor = 100_000;
export const kit = { sku: 'KIT-1', name: 'Field kit', unitPriceMinor: 809 };
export const merchant = 'Northwind Supply';
export const recipient = 'Depot 4';

const smallQuantity = 2;
export const largeQuantity = 200;

export function kitOrder(quantity: number) {
  return {
    reference: randomUUID(),
    currency: 'USD',
    expectedTotalMinor: kit.unitPriceMinor * quantity,
    merchant,
    recipient,
    items: [{ sku: kit.sku, quantity }],
  };
}

/** The same purchase as the parameters of a tool call, for a gate that has no catalog. */
function kitParams(quantity: number) {
  const { expectedTotalMinor, ...order } = kitOrder(quantity);
  return { ...order, amountMinor: expectedTotalMinor };
}

export const smallOrder = () => kitOrder(smallQuantity);
export const largeOrder = () => kitOrder(largeQuantity);
export const smallParams = () => kitParams(smallQuantity);
export const largeParams = () => kitParams(largeQuantity);
