import { type SeededService, serveHistory } from '../history/history.ts';
import { sendOnce } from '../load/connection.ts';
import { timePages } from '../load/pages.ts';
import { exact } from '../report/figures.ts';
import { listsTable } from '../report/result-tables.ts';
import type { Row } from './row.ts';

export const decisionsRow: Row = async function* (options) {
  for (const size of options.history) {
    await using service = await serveHistory(options, size);
    const headers = { authorization: `Bearer ${service.account.adminKey}` };
    const pages = await timePages(service.url, headers, await filteredPaths(service), options.rounds);
    yield listsTable(`The first page of ${exact(size)} decision records`, pages);
  }
};

const dayMs = 86_400_000;

// A value that is rare or absent is the hard case: without an index, the page never fills and the scan never ends early.
async function filteredPaths({ url, account }: SeededService): Promise<Record<string, string>> {
  const path = '/v1/decisions?order=asc&limit=1';
  const [oldest] = (await sendOnce(url, { method: 'GET', path, key: account.adminKey, expect: 200 })).json().data;
  const midway = new Date(Date.parse(oldest.createdAt) + 45 * dayMs).toISOString().slice(0, 10);

  const filters: Record<string, Record<string, string>> = {
    'No filter': {},
    Agent: { agentId: account.assistantId },
    'Approver, common': { approver: account.ownerId },
    'Approver, rare': { approver: account.deputyId },
    Decision: { decision: 'rejected' },
    'Status, common': { status: 'consumed' },
    'Status, absent': { status: 'expired' },
    Kind: { kind: 'action' },
    Reference: { reference: oldest.reference },
    'Correlation id': { correlationId: oldest.correlationId },
    'Amount, common': { minAmountMinor: '500000' },
    'Amount, narrow range': { minAmountMinor: '500000', maxAmountMinor: '501000' },
    'Amount, absent': { minAmountMinor: '100000000' },
    'One day, half-way back': { from: midway, to: midway },
    'Agent, decision and day': { agentId: account.assistantId, decision: 'rejected', from: midway, to: midway },
    'Agent and decision, absent together': { agentId: account.agentId, decision: 'rejected' },
    'Kind and amount, absent together': { kind: 'action', minAmountMinor: '500000' },
  };
  return Object.fromEntries(
    Object.entries(filters).map(([name, filter]) => [name, `/v1/decisions?${new URLSearchParams(filter)}`]),
  );
}
