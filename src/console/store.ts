import { type Agent, agents, keys, type Person, people } from '../accounts/store.ts';
import { isOpenInSql } from '../approvals/status.ts';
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

export function everyPerson(db: Database, accountId: string): Promise<Person[]> {
  return db.rows(people, (query) => query.where({ accountId }).orderBy('seq'));
}

/** Narrows a query of agents to those that ask this person. An id is unguessable, so it matches nothing but itself. */
export function askingPerson({ id, accountId }: Person): Refine {
  return (query) => query.where({ accountId }).whereRaw('cast(principal_ids as text) like ?', [`%"${id}"%`]);
}

export const inboxRows = 100;

function openFor(db: Database, person: Person, status: 'pending' | 'approved', now: Instant): Refine {
  // Written out, so that SQLite can choose among the partial indexes, which hold open approvals only.
  const condition = status === 'pending' ? "status = 'pending'" : `${isOpenInSql} and status = 'approved'`;
  return (query) =>
    query
      .whereRaw(condition)
      .whereIn('agentId', askingPerson(person)(db.sql(agents.name).select('id')))
      .where('expiresAt', '>', now)
      .limit(inboxRows);
}

/** The most urgent first. */
export function openApprovals(
  db: Database,
  person: Person,
  status: 'pending' | 'approved',
  now: Instant,
): Promise<Approval[]> {
  return db.rows(approvals, (query) => openFor(db, person, status, now)(query).orderBy('expiresAt'));
}

/** Stops counting at `inboxRows`. */
export async function countWaiting(db: Database, person: Person, now: Instant): Promise<number> {
  return (await db.query(openFor(db, person, 'pending', now)(db.sql(approvals.name).select('id')))).length;
}

export function refundsOf(db: Database, orderId: string): Promise<Refund[]> {
  return db.rows(refunds, (query) => query.where({ orderId }).orderBy('seq'));
}
