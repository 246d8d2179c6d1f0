import { readPage } from '../db/paging.ts';
import type { Reader } from '../db/session.ts';
import { Table } from '../db/table.ts';
import type { Page, PageQuery } from '../schemas/common.ts';
import type { WalletEntryView } from '../schemas/wallet.ts';

/** Each entry carries the balance after it, so the latest entry is the wallet. */
export interface WalletEntry extends Omit<WalletEntryView, 'currency'> {
  accountId: string;
  seq: number;
}

export const walletEntries = new Table<WalletEntry>({
  name: 'wallet_entries',
  primaryKey: ['accountId', 'seq'],
  columns: {
    accountId: 'text',
    seq: 'integer',
    id: 'text',
    type: 'text',
    amountMinor: 'integer',
    balanceMinor: 'integer',
    reference: 'text',
    orderId: 'text',
    createdAt: 'text',
  },
});

export const latestEntry = walletEntries.lookup({ by: ['accountId'], latest: 'seq' });
export const creditByReference = walletEntries.lookup({ by: ['accountId', 'reference'], where: { type: 'credit' } });

export async function balanceOf(reader: Pick<Reader, 'one'>, accountId: string): Promise<number> {
  return (await reader.one(latestEntry.of(accountId)))?.balanceMinor ?? 0;
}

export function listEntries(reader: Reader, accountId: string, page: PageQuery): Promise<Page<WalletEntry>> {
  return readPage(reader, walletEntries, { ...page, order: page.order ?? 'asc' }, (query) =>
    query.where({ accountId }),
  );
}

export function entryView(entry: WalletEntry, currency: string): WalletEntryView {
  const { id, type, amountMinor, balanceMinor, reference, orderId, createdAt } = entry;
  return { id, type, amountMinor, balanceMinor, currency, reference, orderId, createdAt };
}
