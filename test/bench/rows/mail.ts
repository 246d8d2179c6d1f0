import { largeOrder } from '../contenders/purchase.ts';
import { compare } from '../load/compare.ts';
import type { Workload } from '../load/drive.ts';
import { type Inbox, openInbox } from '../product/inbox.ts';
import { type Service, startService } from '../product/service.ts';
import { askForOrder, placeOrder } from '../product/workloads.ts';
import { connectionCount } from '../report/figures.ts';
import { comparisonTable } from '../report/result-tables.ts';
import type { Row } from './row.ts';

export const mailRow: Row = async function* (options) {
  await using inbox = await openInbox();
  await using service = await startService({ COUNTERSIGN_SMTP_URL: inbox.url });

  for (const connections of [1, 64]) {
    const results = await compare([mailLoops(service, inbox)], connections, options);
    yield comparisonTable(`Ask, mail, open the link, approve, order: ${connectionCount(connections)}`, results);
  }
};

function mailLoops({ url, account }: Service, inbox: Inbox): Workload {
  return {
    name: 'Countersign',
    urls: [url],
    async run(connection) {
      const order = largeOrder();
      const [path, approvalId] = await Promise.all([
        inbox.linkFor(order.reference),
        askForOrder(connection, account, order),
      ]);
      await connection.send({ method: 'GET', path, expect: 200 });
      const form = { decision: 'approve', confirmation: (order.expectedTotalMinor / 100).toFixed(2) };
      await connection.send({ method: 'POST', path, form, expect: 303 });
      await placeOrder(connection, account, { ...order, approvalId });
    },
  };
}
