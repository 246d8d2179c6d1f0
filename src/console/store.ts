import type { Knex } from 'knex';
import { type Agent, agents, keys, type Person } from '../accounts/store.ts';
import { isOpenInSql, whereStatus } from '../approvals/status.ts';
import { type Approval, approvals } from '../approvals/store.ts';
import type { Database } from '../db/database.ts';
import type { Refine } from '../db/session.ts';
import type { Instant } from '../kernel/time.ts';
import { type Refund, refunds } from '../orders/store.ts';

export const keysOfAccount = keys.lookup({ by: ['accountId'] });

export type AgentName = Pick<Agent, 'id' | 'name'>;

/** Without their mandates, which can be long. */
export function agentNames(db: Database, accountId: string): Promise<AgentName[]> {
  return db.query(db.sql(agents.name).select('id', 'name').where({ accountId }).orderBy('seq'));
}

/** Narrows a query of agents to those that ask this person. An id is unguessable, so it matches nothing but itself. */
export function askingPerson({ id, accountId }: Person): Refine {
  return (query) => query.where({ accountId }).whereRaw('cast(principal_ids as text) like ?', [`%"${id}"%`]);
}

export const inboxRows = 100;

function agentIdsOf(db: Database, person: Person): Knex.QueryBuilder {
  return askingPerson(person)(db.sql(agents.name).select('id'));
}

function waitingFor(db: Database, person: Person, now: Instant): Refine {
  // Written out, because SQLite uses a partial index only when it can read the condition in the statement.
  return (query) =>
    query
      .whereRaw("status = 'pending'")
      .whereIn('agentId', agentIdsOf(db, person))
      .where('expiresAt', '>', now)
      .limit(inboxRows);
}

/** The most urgent first. */
export function waitingApprovals(db: Database, person: Person, now: Instant): Promise<Approval[]> {
  return db.rows(approvals, (query) => waitingFor(db, person, now)(query).orderBy('expiresAt'));
}

/** Stops counting at `inboxRows`. */
export async function countWaiting(db: Database, person: Person, now: Instant): Promise<number> {
  return (await db.query(waitingFor(db, person, now)(db.sql(approvals.name).select('id')))).length;
}

/** The yeses that this person could still withdraw. */
export function unusedApprovals(db: Database, person: Person, now: Instant): Promise<Approval[]> {
  return db.rows(approvals, (query) =>
    whereStatus(query, 'approved', now)
      // These keep both planners on the index of open approvals, and off that of each agent's whole history.
      .whereRaw(isOpenInSql)
      .whereRaw("agent_id || '' in ?", [agentIdsOf(db, person)])
      .orderBy('expiresAt')
      .limit(inboxRows),
  );
}

export function refundsOf(db: Database, orderId: string): Promise<Refund[]> {
  return db.rows(refunds, (query) => query.where({ orderId }).orderBy('seq'));
}
