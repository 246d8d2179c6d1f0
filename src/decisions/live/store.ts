import { events } from '../../audit/store.ts';
import type { Reader } from '../../db/session.ts';
import { plural } from '../../kernel/visible-text.ts';

const straysNamed = 20;

export async function countRows(reader: Reader, table: string, accountId: string): Promise<number> {
  const [{ rows }] = await reader.query(reader.sql(table).count({ rows: '*' }).where({ accountId }));
  return rows;
}

/** Names what a table holds beyond the rows that the log accounts for. */
export async function strayFaults(reader: Reader, table: string, accountId: string, known: number): Promise<string[]> {
  const extra = (await countRows(reader, table, accountId)) - known;
  if (extra <= 0) return [];
  const itsEvent = reader
    .sql(events.name)
    .select('seq')
    .whereRaw(`events.account_id = t.account_id and events.seq = t.seq and body like '%"' || t.id || '"%'`);
  const strays = await reader.query<{ id: string }[]>(
    reader.sql({ t: table }).select('id').where({ accountId }).whereNotExists(itsEvent).limit(straysNamed),
  );
  return [
    `The table ${table} has ${plural(extra, 'row')} that no event made: ${strays.map(({ id }) => id).join(', ')}.`,
  ];
}
