import { smallOrder } from '../contenders/purchase.ts';
import { compare } from '../load/compare.ts';
import type { Workload } from '../load/drive.ts';
import { type Account, furnishAccount } from '../product/account.ts';
import { createOwner, openInProcess } from '../product/in-process.ts';
import { type Service, startService } from '../product/service.ts';
import { orders, placeOrder } from '../product/workloads.ts';
import { comparisonTable } from '../report/result-tables.ts';
import type { Row } from './row.ts';

const accountCount = 100;

export const accountsRow: Row = async function* (options) {
  await using lone = await startService();
  await using shared = await startService();
  const accounts = await addAccounts(shared);

  let turn = 0;
  const spread: Workload = {
    name: `${accountCount} accounts`,
    urls: [shared.url],
    run: (connection) => placeOrder(connection, accounts[turn++ % accountCount] as Account, smallOrder()),
  };
  const results = await compare([orders(lone, 'One account'), spread], accountCount, options);
  yield comparisonTable(`Orders across accounts, ${accountCount} connections`, results);
};

async function addAccounts({ deployment, url, account }: Service): Promise<Account[]> {
  await using services = await openInProcess(deployment);
  const accounts = [account];
  while (accounts.length < accountCount) accounts.push(await furnishAccount(url, await createOwner(services)));
  return accounts;
}
