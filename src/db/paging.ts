import type { Page, PageQuery } from '../schemas/common.ts';
import type { Reader, Refine } from './session.ts';
import type { Table } from './table.ts';

/**
 * Pages by `seq`, the number of the event that made each row. Numbers are given under the account's lock, so a row
 * never appears behind a cursor, and paging during writes gives every row once.
 */
export async function readPage<Row extends { seq: number }>(
  reader: Reader,
  table: Table<Row>,
  { limit, cursor, order = 'desc' }: PageQuery,
  refine: Refine,
): Promise<Page<Row>> {
  const rows = await reader.rows(table, (query) => {
    if (cursor !== undefined) query.where('seq', order === 'asc' ? '>' : '<', Number(cursor));
    return refine(query)
      .orderBy('seq', order)
      .limit(limit + 1);
  });
  const data = rows.slice(0, limit);
  return { data, nextCursor: rows.length > limit ? String(data.at(-1)?.seq) : null };
}

export function mapPage<Row, View>(page: Page<Row>, view: (row: Row) => View): Page<View> {
  return { data: page.data.map((row) => view(row)), nextCursor: page.nextCursor };
}

/** Drops the filters that were not given, for knex's `where`. */
export function given(filters: Record<string, unknown>): Record<string, unknown> {
  return Object.fromEntries(Object.entries(filters).filter(([, value]) => value !== undefined));
}
