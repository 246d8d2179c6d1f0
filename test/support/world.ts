import { createAccount } from '../../src/accounts/account.ts';
import { decideApproval } from '../../src/approvals/decide-approval.ts';
import { newOrigin } from '../../src/kernel/origin.ts';
import { ok } from './api.ts';
import { startServer } from './server.ts';

export const catalog = [
  { sku: 'KIT-1', name: 'Field kit', unitPriceMinor: 809 },
  { sku: 'PEN-1', name: 'Marker pen', unitPriceMinor: 100 },
];

let references = 0;

/** An order for pens at 1.00 each. The threshold is 10.00, so `pens(10)` needs approval and `pens(9)` does not. */
export function pens(quantity: number, fields = {}) {
  return {
    reference: `order-${++references}`,
    currency: 'USD',
    expectedTotalMinor: quantity * 100,
    items: [{ sku: 'PEN-1', quantity }],
    ...fields,
  };
}

/** An account with an owner, a catalog, 1,000.00 in its wallet and one agent. */
export async function addAccount(server, { account = {}, agent = {}, balanceMinor = 100_000 } = {}) {
  const { services } = server;
  const settings = {
    name: 'Field Office',
    email: 'owner@example.com',
    currency: 'USD',
    approvalThresholdMinor: 1000,
    timeZone: 'UTC',
    ...account,
  };
  const { accountId, ownerId, adminKey } = (await createAccount(services.writer, settings)) as any;
  const admin = server.api(adminKey);
  ok(await admin.put('/v1/catalog', { items: catalog }));
  if (balanceMinor > 0) ok(await admin.post('/v1/wallet/credits', { amountMinor: balanceMinor, reference: 'opening' }));

  async function addAgent(fields = {}) {
    const { id, key } = ok(await admin.post('/v1/agents', { name: 'Buyer', principalIds: [ownerId], ...fields }));
    const api = server.api(key);
    return {
      id,
      ...api,
      order: (order) => api.post('/v1/orders', order),
      act: (action) => api.post('/v1/actions', action),
    };
  }

  /** Decides as the review page does once its form has been checked. */
  function decide(approvalId: string, decision: string, fields = {}) {
    const verdict = { approvalId, personId: ownerId, decision, method: 'email_link', ...fields } as any;
    return services.writer.run(newOrigin(accountId, verdict.personId), (books) =>
      decideApproval(books, services.keyring, verdict),
    );
  }

  return {
    accountId,
    ownerId,
    admin,
    agent: await addAgent(agent),
    addAgent,
    addKey: async (role: string) => server.api(ok(await admin.post('/v1/keys', { role, name: role })).key),
    approve: (approvalId: string, fields = {}) => decide(approvalId, 'approved', fields),
    reject: (approvalId: string, fields = {}) => decide(approvalId, 'rejected', { reason: 'Not needed', ...fields }),
    balance: async () => ok(await admin.get('/v1/wallet')).balanceMinor,
    /** The account's whole log, straight from the database. */
    async events() {
      const rows = await services.db.query(
        services.db.sql('events').select('body').where({ accountId }).orderBy('seq'),
      );
      return rows.map((row) => JSON.parse(row.body));
    },
  };
}

/** A server with one account. Options go to `startServer` and `addAccount`. */
export async function startWorld(t, options = {}) {
  const server = await startServer(t, options);
  return { ...server, ...(await addAccount(server, options)) };
}
