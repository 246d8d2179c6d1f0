import type { Reader, Refine } from '../db/session.ts';
import type { Table } from '../db/table.ts';
import { leadingPart, type SeqSpan, whereWithin } from './seq-span.ts';

// A statement looks at this many rows, so that a rare filter never keeps a connection from other readers for long.
const rowsExamined = 2000;
// A run is made into text in one go, while orders wait. It is bounded by size too, because one order can be 1 MiB.
const runLimit = { rows: 250, characters: 1024 * 1024 };

export interface Scan<Row> {
  table: Table<Row>;
  accountId: string;
  span: SeqSpan;
  where: Refine;
  /** SQL for the size of a row's one large column. */
  bulk: string;
}

function splitIntoRuns(rows: { seq: number; bulk: number }[]): SeqSpan[] {
  const runs: (SeqSpan & typeof runLimit)[] = [];
  for (const { seq, bulk } of rows) {
    let run = runs.at(-1);
    if (!run || run.rows >= runLimit.rows || run.characters >= runLimit.characters) {
      run = { start: seq, end: seq, rows: 0, characters: 0 };
      runs.push(run);
    }
    run.end = seq + 1;
    run.rows++;
    run.characters += bulk;
  }
  return runs;
}

/** Every matching row, oldest first, a run at a time. */
export async function* scanRows<Row>(
  reader: Reader,
  { table, accountId, span, where, bulk }: Scan<Row>,
): AsyncGenerator<Row[]> {
  const matching = (part: SeqSpan): Refine => {
    return (query) => where(whereWithin(query, accountId, part)).orderBy('seq');
  };
  for (let { start } = span; start < span.end; ) {
    const rest = { start, end: span.end };
    const part = await leadingPart(reader, table.name, accountId, rest, { order: 'asc', rows: rowsExamined });
    const sizes = reader.sql(table.name).select('seq', reader.sql.raw(`${bulk} as bulk`));
    for (const run of splitIntoRuns(await reader.query(matching(part)(sizes)))) {
      yield await reader.rows(table, matching(run));
    }
    start = part.end;
  }
}
