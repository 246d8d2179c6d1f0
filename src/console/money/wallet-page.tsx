import { Refusal } from '../../kernel/refusal.ts';
import { Card, Empty, Notice, Text } from '../../ui/components.tsx';
import { creditWallet } from '../../wallet/credit-wallet.ts';
import { balanceOf, listEntries, type WalletEntry } from '../../wallet/store.ts';
import { ExportButtons } from '../exports.tsx';
import { type ConsolePage, may, owners, readers } from '../page.ts';
import { Labelled, Lead, List, Pager, pageAsked } from '../parts/lists.tsx';
import { Money, When } from '../parts/values.tsx';
import { TransferForm, transferForm } from './transfer-form.tsx';

const entryWords: Record<WalletEntry['type'], string> = { credit: 'Funds added', debit: 'Order', refund: 'Refund' };

export const walletPage: ConsolePage = {
  path: '/console/wallet',
  roles: readers,
  async show(visit) {
    const { services, account } = visit;
    const asked = pageAsked(visit);
    if (asked instanceof Refusal) return asked;
    const { balanceMinor, ledger } = await services.db.snapshot(async (session) => ({
      balanceMinor: await balanceOf(session, account.id),
      ledger: await listEntries(session, account.id, { ...asked, order: 'desc' }),
    }));
    return {
      title: 'Wallet',
      lead: 'A prepaid ledger that orders draw on. No real money moves here.',
      buttons: <ExportButtons of="ledger" />,
      body: (
        <>
          {account.funding === 'external' && (
            <Notice title="Orders do not use the wallet">
              This account pays for its orders elsewhere. An owner can change that in the settings.
            </Notice>
          )}
          <div class={may(visit, owners) ? 'columns level' : undefined}>
            <Card title="Balance">
              <p class="figure">
                <Money minor={balanceMinor} />
              </p>
              <p class="muted">An order that the balance cannot cover is refused, even when it was approved.</p>
            </Card>
            {may(visit, owners) && (
              <Card title="Add funds">
                <TransferForm name="credit" button="Add funds" />
              </Card>
            )}
          </div>
          <Card title="Ledger">
            <List
              label="Entries"
              rows={ledger.data}
              columns={[
                {
                  heading: 'Entry',
                  cell: ({ type, orderId, reference }) => (
                    <Lead href={orderId ? `/console/orders/${orderId}` : undefined} under={entryWords[type]}>
                      <Text>{reference}</Text>
                    </Lead>
                  ),
                },
                { heading: 'When', cell: ({ createdAt }) => <When at={createdAt} /> },
                {
                  heading: 'Balance after',
                  number: true,
                  cell: (entry) => (
                    <Labelled as="Balance">
                      <Money minor={entry.balanceMinor} />
                    </Labelled>
                  ),
                },
                {
                  heading: 'Amount',
                  number: true,
                  cell: ({ amountMinor }) => (
                    <span class={amountMinor > 0 ? 'incoming' : undefined}>
                      {amountMinor > 0 && '+'}
                      <Money minor={amountMinor} />
                    </span>
                  ),
                },
              ]}
              empty={<Empty title="The wallet is empty">Agents can order once an owner has added funds.</Empty>}
            />
            <Pager nextCursor={ledger.nextCursor} />
          </Card>
        </>
      ),
    };
  },
  forms: { credit: transferForm('credited', creditWallet) },
};
