import type { Knex } from 'knex';
import type { Database } from '../db/database.ts';
import { given } from '../db/paging.ts';
import type { Reader } from '../db/session.ts';
import { addSeconds, hourSeconds, type Instant } from '../kernel/time.ts';
import type { FailingMailQuery } from '../schemas/mail.ts';
import { type OutboxRow, outbox } from './outbox.ts';

export const longestRetrySeconds = hourSeconds;
const mailsPerClaim = 50;
const rowsPerPruning = 1000;

function holdUntil(sql: Knex, ids: string[], dueAt: Instant): Knex.QueryBuilder {
  return sql(outbox.name).update({ dueAt }).whereIn('id', ids).where({ status: 'queued' });
}

export interface Claim {
  now: Instant;
  until: Instant;
  /** People whose mail is left for later, and how many others may be taken on. */
  busyPeople: string[];
  morePeople: number;
  /** What this node holds already, even if the claim has lapsed. */
  heldIds: string[];
}

/** Takes due mail by making it due later, so a dead node's claim lapses by itself. Gives it by person, oldest first. */
export async function claimDueMail(db: Database, claim: Claim): Promise<Map<string, OutboxRow[]>> {
  const isDue = (query: Knex.QueryBuilder): Knex.QueryBuilder =>
    query
      .where({ status: 'queued' })
      .where('dueAt', '<=', claim.now)
      .whereNotIn('personId', claim.busyPeople)
      .whereNotIn('id', claim.heldIds);
  const claimed = new Map<string, OutboxRow[]>();
  // Looking first keeps an idle sender away from the write lock.
  if ((await db.query(isDue(db.sql(outbox.name).select('id').limit(1)))).length === 0) return claimed;
  await db.transaction(async (session) => {
    const due = await session.rows(outbox, (query) => {
      isDue(query).orderBy('dueAt').limit(mailsPerClaim);
      return db.engine.name === 'postgres' ? query.forUpdate().skipLocked() : query;
    });
    for (const mail of due) {
      if (!claimed.has(mail.personId) && claimed.size < claim.morePeople) claimed.set(mail.personId, []);
      claimed.get(mail.personId)?.push(mail);
    }
    const ids = [...claimed.values()].flat().map(({ id }) => id);
    await session.query(holdUntil(session.sql, ids, claim.until));
  });
  return claimed;
}

export async function extendClaim(db: Database, ids: string[], until: Instant): Promise<void> {
  await db.transaction((session) => session.query(holdUntil(session.sql, ids, until)));
}

export function saveMail(db: Database, rows: OutboxRow[]): Promise<void> {
  return db.transaction((session) => session.flush([{ table: outbox, verb: 'put', rows }]));
}

/** Resolves true when there may be more to remove. */
export async function removeSettledMail(db: Database, before: Instant): Promise<boolean> {
  const rows = await db.rows(outbox, (query) =>
    query.whereIn('status', ['sent', 'dropped', 'failed']).where('dueAt', '<', before).limit(rowsPerPruning),
  );
  if (rows.length > 0) await db.transaction((session) => session.flush([{ table: outbox, verb: 'remove', rows }]));
  return rows.length === rowsPerPruning;
}

export function readFailingMail(reader: Reader, accountId: string, page: FailingMailQuery): Promise<OutboxRow[]> {
  return reader.rows(outbox, (query) => {
    if (page.cursor) query.where('id', '<', page.cursor);
    return query.where({ accountId }).whereNotNull('lastError').orderBy('id', 'desc').limit(page.limit);
  });
}

export interface Backlog {
  /** Mail that should have gone by now and is still being tried. */
  waiting: number;
  oldest: Instant | null;
  failing: number;
}

/** Of one account, or of all. */
export async function readBacklog(reader: Reader, now: Instant, accountId?: string): Promise<Backlog> {
  const mail = (): Knex.QueryBuilder => reader.sql(outbox.name).where(given({ accountId }));
  const [unsent] = await reader.query(
    mail()
      .where({ status: 'queued' })
      // This bound lets the index skip the reminders that are hours away.
      .where('dueAt', '<=', addSeconds(now, longestRetrySeconds))
      .where('firstDueAt', '<=', now)
      .count({ waiting: '*' })
      .min({ oldest: 'firstDueAt' }),
  );
  const [{ failing }] = await reader.query(mail().whereNotNull('lastError').count({ failing: '*' }));
  return { ...unsent, failing };
}
