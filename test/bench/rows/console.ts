import { largeOrder } from '../contenders/purchase.ts';
import { type SeededService, serveHistory } from '../history/history.ts';
import { Connection, sendOnce } from '../load/connection.ts';
import { timePages } from '../load/pages.ts';
import { askForOrder } from '../product/workloads.ts';
import { exact } from '../report/figures.ts';
import { pagesTable } from '../report/result-tables.ts';
import type { Row } from './row.ts';

const inboxRequests = 10;

export const consoleRow: Row = async function* (options) {
  for (const size of options.history) {
    await using service = await serveHistory(options, size);
    await fillInbox(service);
    const cookie = await signIn(service);
    const pages = await timePages(service.url, { cookie }, await consolePaths(service), options.rounds);
    yield pagesTable(`Console pages over ${exact(size)} decision records`, pages);
  }
};

async function fillInbox({ url, account }: SeededService): Promise<void> {
  await using connection = new Connection(url);
  for (let asked = 0; asked < inboxRequests; asked++) await askForOrder(connection, account, largeOrder());
}

async function signIn({ url, deployment, account }: SeededService): Promise<string> {
  const { stdout } = await deployment.command('login', '--json', '--person', account.ownerId);
  const path = new URL(JSON.parse(stdout).url).pathname;
  const reply = await sendOnce(url, { method: 'POST', path, form: {}, expect: 303 });
  return reply
    .header('set-cookie')
    .map((cookie) => cookie.split(';')[0])
    .join('; ');
}

async function consolePaths({ url, account }: SeededService): Promise<Record<string, string>> {
  const path = '/v1/decisions?order=asc&limit=1&kind=order';
  const [oldest] = (await sendOnce(url, { method: 'GET', path, key: account.adminKey, expect: 200 })).json().data;
  return {
    Inbox: '/console/inbox',
    Decisions: '/console/decisions',
    'Decisions, filtered': '/console/decisions?status=rejected&minAmount=10',
    'One decision, with its signature and proofs checked': `/console/decisions/${oldest.approvalId}`,
    Agents: '/console/agents',
    'One agent, with its chart': `/console/agents/${account.agentId}`,
    Orders: '/console/orders',
    'One order': `/console/orders/${oldest.orderId}`,
    Wallet: '/console/wallet',
    Catalog: '/console/catalog',
    Tools: '/console/tools',
    People: '/console/people',
    Keys: '/console/keys',
    'Failed mail': '/console/mail',
    Webhooks: '/console/webhooks',
    Settings: '/console/settings',
  };
}
