import { newOrigin } from '../../src/kernel/origin.ts';
import { ok } from './api.ts';
import { pens } from './world.ts';

/** An order that has been stopped, with the call that resumes it. */
export async function askFor(agent, quantity = 10, fields = {}) {
  const basket = pens(quantity, fields);
  const { approvalId, correlationId } = (await agent.order(basket)).body;
  return { basket, approvalId, correlationId, resume: () => agent.order({ ...basket, approvalId }) };
}

/** An order that was stopped, approved and placed. */
export async function buyWithApproval(world, quantity = 10, fields = {}, agent = world.agent) {
  const asked = await askFor(agent, quantity, fields);
  await world.approve(asked.approvalId);
  return { ...asked, order: ok(await asked.resume()) };
}

/** Lengthens the log in one commit. */
export function padLog({ services, accountId }, count: number, options = {}) {
  return services.writer.run(newOrigin(accountId, 'cli'), (books) => {
    for (let made = 0; made < count; made++) books.record('account.updated', { changes: {} }, options);
  });
}

/** Runs SQL as someone with the database's own password could, with the append-only triggers out of the way. */
export async function tamper({ services: { db } }, ...statements: string[]) {
  const unguard = ['events', 'tree_nodes', 'wallet_entries', 'refunds'].flatMap((table) =>
    db.engine.name === 'postgres'
      ? [`drop trigger if exists ${table}_append_only on ${table}`]
      : ['update', 'delete'].map((change) => `drop trigger if exists ${table}_no_${change}`),
  );
  for (const statement of [...unguard, ...statements]) await db.engine.writers.raw(statement);
}
