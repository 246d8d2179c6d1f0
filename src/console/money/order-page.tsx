import { agentById } from '../../accounts/store.ts';
import { notFound } from '../../kernel/refusal.ts';
import { refundOrder } from '../../orders/refund-order.ts';
import { type Order, orderById } from '../../orders/store.ts';
import { ItemsCard } from '../../review/subject.tsx';
import { Card, Facts, Text } from '../../ui/components.tsx';
import { type ConsolePage, may, owners, readers } from '../page.ts';
import { Lead, List } from '../parts/lists.tsx';
import { Money, When } from '../parts/values.tsx';
import { refundsOf } from '../store.ts';
import { OrderBadges, purchaseWords } from './orders-page.tsx';
import { TransferForm, transferForm } from './transfer-form.tsx';

const fundingWords: Record<Order['funding'], string> = {
  wallet: 'From the wallet',
  external: 'Outside Countersign',
  none: 'Not at all: it is a test',
};

export const orderPage: ConsolePage = {
  path: '/console/orders/:id',
  roles: readers,
  async show(visit) {
    const { db } = visit.services;
    const order = await db.own(visit.account.id, orderById.of(visit.id));
    if (!order) return notFound('order');
    const { agentId, approvalId, totalMinor, refundedMinor, purchase } = order;
    const { merchant, recipient, note, metadata } = purchase;
    const agent = await db.one(agentById.of(agentId));
    const refunds = await refundsOf(db, order.id);
    return {
      title: purchaseWords(purchase),
      back: ['/console/orders', 'Orders'],
      lead: <OrderBadges order={order} />,
      body: (
        <div class="columns">
          <div class="stack">
            <ItemsCard purchase={purchase} totalMinor={totalMinor} currency={order.currency} />
            <Card title="Details">
              <Facts
                facts={[
                  [
                    'Agent',
                    <a href={`/console/agents/${agentId}`}>
                      <Text>{agent?.name ?? agentId}</Text>
                    </a>,
                  ],
                  ['Reference', <Text>{order.reference}</Text>],
                  ['Merchant', merchant && <Text>{merchant}</Text>],
                  ['Recipient', recipient && <Text>{recipient}</Text>],
                  ['The agent’s note', note && <Text>{note}</Text>],
                  [
                    'Metadata',
                    metadata && (
                      <code>
                        <Text>{JSON.stringify(metadata)}</Text>
                      </code>
                    ),
                  ],
                  ['Placed', <When at={order.createdAt} />],
                  ['Paid', fundingWords[order.funding]],
                  ['Approval', approvalId && <a href={`/console/decisions/${approvalId}`}>Open the decision</a>],
                  ['Order id', <code>{order.id}</code>],
                ]}
              />
            </Card>
          </div>
          <Card title="Refunds">
            <List
              label="Refunds so far"
              rows={refunds}
              columns={[
                {
                  heading: 'Refund',
                  cell: ({ reference, createdAt }) => (
                    <Lead under={<When at={createdAt} />}>
                      <Text>{reference}</Text>
                    </Lead>
                  ),
                },
                { heading: 'Amount', number: true, cell: ({ amountMinor }) => <Money minor={amountMinor} /> },
              ]}
              empty={<p class="muted">Nothing has been refunded.</p>}
            />
            {may(visit, owners) && refundedMinor < totalMinor && (
              <>
                <p class="muted">
                  Up to <Money minor={totalMinor - refundedMinor} /> can be refunded
                  {order.funding === 'wallet' && ' to the wallet'}. It still counts toward the agent’s limits.
                </p>
                <TransferForm name="refund" button="Record the refund" />
              </>
            )}
          </Card>
        </div>
      ),
    };
  },
  forms: { refund: transferForm('refunded', (books, transfer, { id }) => refundOrder(books, id, transfer)) },
};
