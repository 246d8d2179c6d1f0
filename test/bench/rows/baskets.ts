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

export const basketsRow: Row = async function* (options) {
  await using service = await startService();
  const { url, account } = service;
  const items = priceList(Math.max(...lineCounts));
  const admin = { key: account.adminKey, expect: 200 };
  await sendOnce(url, { ...admin, method: 'PUT', path: '/v1/catalog', json: { items } });
  await sendOnce(url, { ...admin, method: 'PATCH', path: '/v1/account', json: { approvalThresholdMinor: 1e12 } });

  const workloads = lineCounts.flatMap((lineCount) => {
    const basket = items.slice(0, lineCount);
    const totalMinor = basket.reduce((sum, item) => sum + item.unitPriceMinor, 0);
    const catalogLines = basket.map(({ sku }) => ({ sku, quantity: 1 }));
    const statedLines = basket.map(({ name, unitPriceMinor }) => ({ description: name, unitPriceMinor, quantity: 1 }));
    return [
      basketOrders(service, `${exact(lineCount)} catalog lines`, catalogLines, totalMinor),
      basketOrders(service, `${exact(lineCount)} stated lines`, statedLines, totalMinor),
    ];
  });

  for (const connections of [8, 1]) {
    const results = await compare(workloads, connections, options);
    yield comparisonTable(`Large baskets, ${connectionCount(connections)}`, results);
  }
};

function basketOrders({ url, account }: Service, name: string, items: object[], expectedTotalMinor: number): Workload {
  return {
    name,
    urls: [url],
    run: (connection) => placeOrder(connection, account, { ...smallOrder(), items, expectedTotalMinor }),
  };
}
