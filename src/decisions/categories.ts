import { agents } from '../accounts/store.ts';
import { isOpenInSql, isSettledInSql } from '../approvals/status.ts';
import { approvals } from '../approvals/store.ts';
import type { Dialect } from '../db/engine.ts';
import { given } from '../db/paging.ts';
import type { Reader } from '../db/session.ts';
import type { Instant } from '../kernel/time.ts';
import type { DecisionFilters } from '../schemas/decisions.ts';
import { whereAmount, whereDecision } from './conditions.ts';
import { type Direction, type SeqSpan, whereWithin } from './seq-span.ts';

// A record's category is its agent, kind, stored status, decision and approver in one generated column. An account has
// few categories however many records it has, and any mix of those filters is a choice among them. So one index on
// (category, seq) answers every mix with a seek for each category, and one with the amount in between answers ranges.
// Both hold settled records only. Open ones are few at any size of history, and are found by `firstOpen`.

const parts = ['agentId', 'kind', 'status', 'decision', 'approver'] as const;

/** The categories of settled records that pass the filters. Each is found with one seek past the one before. */
export async function matchingCategories(
  reader: Reader,
  accountId: string,
  filters: DecisionFilters,
): Promise<string[]> {
  const { sql } = reader;
  const firstAfter = (agentId: string, category: string): string =>
    `(select min(category) from approvals where ${isSettledInSql} and category > ${category} and category < ${agentId} || '!')`;
  const walk = sql(agents.name)
    .select('id', sql.raw(firstAfter('agents.id', 'agents.id')))
    .where(given({ accountId, id: filters.agentId }))
    .unionAll(sql.raw(`select agent, ${firstAfter('agent', 'name')} from found where name is not null`));
  const found = await reader.query<{ name: string }[]>(
    sql.withRecursive('found', ['agent', 'name'], walk).select('name').from('found').whereNotNull('name'),
  );
  return found
    .map(({ name }) => name)
    .filter((name) => name.split(' ').every((value, at) => value === (filters[parts[at] as 'kind'] ?? value)));
}

export interface Search {
  categories: string[];
  filters: DecisionFilters;
  span: SeqSpan;
  order: Direction;
  count: number;
}

/** The first seqs, in order, of the records in these categories that lie within the span and the amounts. */
export async function firstInCategories(
  reader: Reader,
  dialect: Dialect,
  { categories, filters, span, order, count }: Search,
): Promise<number[]> {
  const { sql } = reader;
  const hasRange = filters.minAmountMinor !== undefined || filters.maxAmountMinor !== undefined;
  // With "+ 0" the first index gives neither order nor bounds, so both planners take the one with the amount.
  const seq = hasRange ? 'seq + 0' : 'seq';
  const inOne = whereAmount(sql(approvals.name).select('seq'), 'amount_minor', filters)
    .whereRaw(isSettledInSql)
    .whereRaw(`category = k.value->>0 and ${seq} >= ? and ${seq} < ?`, [span.start, span.end])
    .orderByRaw(`${seq} ${order}`)
    .limit(count);
  const lists = await reader.query<{ seqs: string | null }[]>(
    sql
      .select(sql.select(sql.raw("string_agg(cast(seq as text), ',')")).from(inOne.as('firsts')).as('seqs'))
      .from(sql.raw(dialect.elements('?'), [JSON.stringify(categories.map((name) => [name]))])),
  );
  const seqs = Float64Array.from(lists.flatMap(({ seqs }) => seqs?.split(',').map(Number) ?? [])).sort();
  return [...(order === 'asc' ? seqs : seqs.reverse()).subarray(0, count)];
}

/** The same for the records that are stored as open, some of which may have expired since the last sweep. */
export async function firstOpen(
  reader: Reader,
  accountId: string,
  now: Instant,
  { filters, span, order, count }: Search,
): Promise<number[]> {
  const { sql } = reader;
  // The "||", and filtering only afterwards, keep both planners on the small index of open approvals.
  const open = sql(approvals.name)
    .select('accountId', 'seq', 'expiresAt', 'amountMinor', ...parts)
    .whereRaw(`${isOpenInSql} and account_id || '' = ?`, [accountId]);
  const within = whereWithin(sql.withMaterialized('open', open).from('open'), accountId, span);
  return reader.query(whereDecision(within, { sql, filters, now }).orderBy('seq', order).limit(count).pluck('seq'));
}
