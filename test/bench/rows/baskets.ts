import { invoiceLines } from '../../shared-data/invoices.ts';
import { smallOrder } from '../contenders/purchase.ts';
import { compare } from '../load/compare.ts';
import { sendOnce } from '../load/connection.ts';
import type { Workload } from '../load/drive.ts';
import { priceList } from '../product/price-list.ts';
import { type Service, startService } from '../product/service.ts';
import { placeOrder } from '../product/workloads.ts';
import { connectionCount, exact } from '../report/figures.ts';
import { comparisonTable } from '../report/result-tables.ts';
import type { Row } from './row.ts';

const lineCounts = [10, 200, 2000];
const basketsOfEachSize = 20;

interface Line {
  sku: string;
  description: string;
  unitPriceMinor: number;
  quantity: number;
}

interface Basket {
  items: object[];
  expectedTotalMinor: number;
}

/** Sales only, each at the last price that its SKU sold for, since a catalog holds one. */
function realLines(file: string): Line[] {
  const sales = invoiceLines(file).filter(({ quantity, unitPriceMinor }) => quantity > 0 && unitPriceMinor > 0);
  const prices = new Map(sales.map(({ sku, unitPriceMinor }) => [sku, unitPriceMinor]));
  return sales.map((line) => ({ ...line, unitPriceMinor: prices.get(line.sku) as number }));
}

function generatedLines(): Line[] {
  return priceList(Math.max(...lineCounts)).map(({ name, ...item }) => ({ ...item, description: name, quantity: 1 }));
}

/** Runs of consecutive lines that start at even steps through the list, and wrap round at its end. */
function basketsOf(lines: Line[], lineCount: number, toItem: (line: Line) => object): Basket[] {
  return Array.from({ length: basketsOfEachSize }, (_, basket) => {
    const first = Math.floor((basket * lines.length) / basketsOfEachSize);
    const chosen = Array.from({ length: lineCount }, (_, at) => lines[(first + at) % lines.length] as Line);
    const expectedTotalMinor = chosen.reduce((sum, line) => sum + line.unitPriceMinor * line.quantity, 0);
    return { items: chosen.map(toItem), expectedTotalMinor };
  });
}

const itemForms: Record<string, (line: Line) => object> = {
  catalog: ({ sku, quantity }) => ({ sku, quantity }),
  stated: ({ description, unitPriceMinor, quantity }) => ({ description, unitPriceMinor, quantity }),
};

export const basketsRow: Row = async function* (options) {
  await using service = await startService();
  const { url, account } = service;
  const lines = options.invoices ? realLines(options.invoices) : generatedLines();
  const bySku = new Map(
    lines.map(({ sku, description, unitPriceMinor }) => [sku, { sku, name: description, unitPriceMinor }]),
  );
  const admin = { key: account.adminKey, expect: 200 };
  await sendOnce(url, { ...admin, method: 'PUT', path: '/v1/catalog', json: { items: [...bySku.values()] } });
  await sendOnce(url, { ...admin, method: 'PATCH', path: '/v1/account', json: { approvalThresholdMinor: 1e12 } });

  const workloads = lineCounts.flatMap((lineCount) =>
    Object.entries(itemForms).map(([form, toItem]) =>
      basketOrders(service, `${exact(lineCount)} ${form} lines`, basketsOf(lines, lineCount, toItem)),
    ),
  );

  for (const connections of [8, 1]) {
    const results = await compare(workloads, connections, options);
    yield comparisonTable(
      `${options.invoices ? 'Real' : 'Generated'} baskets, ${connectionCount(connections)}`,
      results,
    );
  }
};

function basketOrders({ url, account }: Service, name: string, baskets: Basket[]): Workload {
  let turn = 0;
  return {
    name,
    urls: [url],
    run: (connection) => placeOrder(connection, account, { ...smallOrder(), ...baskets[turn++ % baskets.length] }),
  };
}
