import type { Knex } from 'knex';
import { accountOf } from '../accounts/store.ts';
import { headOf } from '../audit/checkpoint.ts';
import type { Reader } from '../db/session.ts';
import { spanOfDate } from '../kernel/local-day.ts';
import type { Instant } from '../kernel/time.ts';
import type { DecisionFilters } from '../schemas/decisions.ts';

export type Direction = 'asc' | 'desc';

/** A stretch of an account's log. Each record has the number of the event that made it. */
export interface SeqSpan {
  start: number;
  /** Exclusive. */
  end: number;
}

/** Times never fall as seq rises, so a binary search in one statement does the work of an index on time. */
async function firstSeqFrom(reader: Reader, table: string, accountId: string, instant: Instant): Promise<number> {
  const search = `select cast(0 as bigint), cast(${2 ** 40} as bigint)
    union all
    select edge + case when (
      select created_at from ${table} where account_id = :accountId and seq >= edge + step - 1 order by seq limit 1
    ) < :instant then step else 0 end, step / 2
    from bisection where step > 0`;
  const [{ edge }] = await reader.query(
    reader.sql
      .withRecursive('bisection', ['edge', 'step'], reader.sql.raw(search, { accountId, instant }))
      .select('edge')
      .from('bisection')
      .where({ step: 0 }),
  );
  return edge;
}

/** Where a table's rows between two dates lie. It ends at the log's present size at the latest. */
export async function spanOf(
  reader: Reader,
  table: string,
  accountId: string,
  { from, to }: DecisionFilters,
): Promise<SeqSpan> {
  async function seqAt(bound: string, side: 'start' | 'end'): Promise<number> {
    const instant = bound.includes('T')
      ? bound
      : spanOfDate(bound, (await accountOf(reader, accountId)).timeZone)[side];
    // The end of 9999-12-31 is written "+010000-…", which would sort before every other time.
    return firstSeqFrom(reader, table, accountId, instant.replace(/^\+/, '9999'));
  }
  const { size } = await headOf(reader, accountId);
  return { start: from ? await seqAt(from, 'start') : 0, end: to ? Math.min(size, await seqAt(to, 'end')) : size };
}

export function whereWithin(query: Knex.QueryBuilder, accountId: string, { start, end }: SeqSpan): Knex.QueryBuilder {
  return query.where({ accountId }).where('seq', '>=', start).where('seq', '<', end);
}

export function pastCursor({ start, end }: SeqSpan, cursor: string | undefined, order: Direction): SeqSpan {
  if (cursor === undefined) return { start, end };
  const seq = Number(cursor);
  return order === 'asc' ? { start: Math.max(start, seq + 1), end } : { start, end: Math.min(end, seq) };
}

/** The part of a span that holds a table's first rows in this order. It is the span itself if they are all there is. */
export async function leadingPart(
  reader: Reader,
  table: string,
  accountId: string,
  span: SeqSpan,
  { order, rows }: { order: Direction; rows: number },
): Promise<SeqSpan> {
  const within = whereWithin(reader.sql(table).select('seq'), accountId, span);
  const [next] = await reader.query<{ seq: number }[]>(within.orderBy('seq', order).offset(rows).limit(1));
  if (!next) return span;
  return order === 'asc' ? { start: span.start, end: next.seq } : { start: next.seq + 1, end: span.end };
}
