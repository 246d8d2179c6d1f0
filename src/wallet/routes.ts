import { accountOf } from '../accounts/store.ts';
import { mapPage } from '../db/paging.ts';
import { createdUnlessReplayed, type Route, route } from '../http/route.ts';
import { pageOf, pageQuery } from '../schemas/common.ts';
import { creditResult, transfer, wallet, walletEntry } from '../schemas/wallet.ts';
import type { Services } from '../services.ts';
import { creditWallet } from './credit-wallet.ts';
import { balanceOf, entryView, listEntries } from './store.ts';

export function walletRoutes({ db, writer }: Services): Route[] {
  return [
    route({
      name: 'getWallet',
      method: 'get',
      path: '/v1/wallet',
      summary: 'Read the balance',
      roles: ['admin', 'auditor'],
      response: wallet,
      async handle({ caller }) {
        const { currency } = await accountOf(db, caller.accountId);
        return { balanceMinor: await balanceOf(db, caller.accountId), currency };
      },
    }),
    route({
      name: 'listWalletEntries',
      method: 'get',
      path: '/v1/wallet/entries',
      summary: 'List the ledger, oldest first',
      roles: ['admin', 'auditor'],
      query: pageQuery,
      response: pageOf(walletEntry),
      async handle({ caller, query }) {
        const { currency } = await accountOf(db, caller.accountId);
        return mapPage(await listEntries(db, caller.accountId, query), (entry) => entryView(entry, currency));
      },
    }),
    route({
      name: 'creditWallet',
      method: 'post',
      path: '/v1/wallet/credits',
      summary: 'Add funds, once for each reference',
      roles: ['admin'],
      body: transfer,
      statuses: [201, 200],
      response: creditResult,
      refusals: ['reference_conflict'],
      handle: async ({ caller, body }) =>
        createdUnlessReplayed(await writer.run(caller, (books) => creditWallet(books, body))),
    }),
  ];
}
