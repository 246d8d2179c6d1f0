import type { VNode } from 'preact';
import { labelOf } from '../../approvals/wording.ts';
import { Refusal } from '../../kernel/refusal.ts';
import { validate } from '../../kernel/validate.ts';
import { plural, shorten } from '../../kernel/visible-text.ts';
import { listOrders } from '../../orders/read-orders.ts';
import type { Order } from '../../orders/store.ts';
import { ordersQuery, type Purchase } from '../../schemas/orders.ts';
import { Badge, Card, Empty, Text } from '../../ui/components.tsx';
import { ExportButtons } from '../exports.tsx';
import { type ConsolePage, readers } from '../page.ts';
import { anyOf, Filter, Filters, isFiltered } from '../parts/filters.tsx';
import { Lead, List, Pager, rowsShown } from '../parts/lists.tsx';
import { Money, Source, TestBadge, When } from '../parts/values.tsx';
import { agentNames } from '../store.ts';

/** What an order is for, in a few words. */
export function purchaseWords({ items: [first, ...others] }: Purchase): string {
  const label = first ? `${first.quantity.toLocaleString('en-US')} × ${shorten(labelOf(first), 50)}` : '';
  return others.length > 0 ? `${label} + ${plural(others.length, 'other line')}` : label;
}

export function OrderBadges({ order }: { order: Order }): VNode {
  const { approvalId, refundedMinor, totalMinor } = order;
  return (
    <>
      <TestBadge of={order} /> {approvalId ? <Badge tone="good">Approved</Badge> : <Badge>Unattended</Badge>}{' '}
      {refundedMinor > 0 && <Badge tone="warn">{refundedMinor < totalMinor ? 'Part refunded' : 'Refunded'}</Badge>}
    </>
  );
}

export const ordersPage: ConsolePage = {
  path: '/console/orders',
  roles: readers,
  async show(visit) {
    const { db } = visit.services;
    const { agentId, reference, cursor } = visit.query;
    const query = validate(ordersQuery, { agentId, reference, cursor, limit: rowsShown });
    if (query instanceof Refusal) return query;
    const orders = await listOrders(db, visit.account.id, query);
    const agents = await agentNames(db, visit.account.id);
    const names = new Map(agents.map(({ id, name }) => [id, name]));
    return {
      title: 'Orders',
      lead: 'Everything that went through, with or without a person.',
      buttons: <ExportButtons of="orders" filters={{ agentId, reference }} />,
      body: (
        <Card>
          <Filters>
            <Filter name="agentId" label="Agent" options={anyOf(agents)} />
            <Filter name="reference" label="Exact reference" maxlength={200} />
          </Filters>
          <List
            label="Orders"
            rows={orders.data}
            columns={[
              {
                heading: 'Order',
                cell: (order) => (
                  <Lead
                    href={`/console/orders/${order.id}`}
                    under={<Source agent={names.get(order.agentId) ?? order.agentId} reference={order.reference} />}
                  >
                    <Text>{purchaseWords(order.purchase)}</Text>
                  </Lead>
                ),
              },
              { heading: 'Placed', cell: (order) => <When at={order.createdAt} /> },
              { heading: 'How', cell: (order) => <OrderBadges order={order} /> },
              { heading: 'Total', number: true, cell: (order) => <Money minor={order.totalMinor} /> },
            ]}
            empty={
              isFiltered(visit) ? (
                <Empty title="No order matches">Check the reference, or clear the filters.</Empty>
              ) : (
                <Empty title="No orders yet">Give an agent its key, and what it orders will appear here.</Empty>
              )
            }
          />
          <Pager nextCursor={orders.nextCursor} />
        </Card>
      ),
    };
  },
};
