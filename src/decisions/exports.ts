import { accountOf } from '../accounts/store.ts';
import type { Export } from '../audit/send-export.ts';
import type { AnyRow } from '../db/table.ts';
import type { ExportQuery } from '../schemas/decisions.ts';
import type { Services } from '../services.ts';
import { scanRows } from './scan.ts';
import { spanOf } from './seq-span.ts';
import { decisionSheet, ledgerSheet, orderSheet, type Sheet } from './sheets.ts';
import { byteOrderMark, calendarOf, toCsv } from './spreadsheet.ts';

const sheets = { decisions: decisionSheet, orders: orderSheet, ledger: ledgerSheet };

export type RecordKind = keyof typeof sheets;

/** The matching records that exist now, oldest first. */
export async function exportRecords(
  { db, clock, config }: Services,
  accountId: string,
  name: RecordKind,
  { format, ...filters }: ExportQuery,
): Promise<Export> {
  const { table, bulk, where, view, columns }: Sheet<AnyRow> = sheets[name];
  const { currency, timeZone } = await accountOf(db, accountId);
  const span = await spanOf(db, table.name, accountId, filters);
  const now = clock.now();
  const selection = { sql: db.sql, filters, now };
  const setting = { publicUrl: config.publicUrl, currency, now, dateOf: calendarOf(timeZone) };
  const cells = Object.values(columns);

  async function* chunks(): AsyncGenerator<string> {
    if (format === 'csv') yield byteOrderMark + toCsv([Object.keys(columns)], currency);
    for await (const rows of scanRows(db, {
      table,
      accountId,
      span,
      bulk,
      where: (query) => where(query, selection),
    })) {
      yield format === 'csv'
        ? toCsv(
            rows.map((row) => cells.map((cell) => cell(row, setting))),
            currency,
          )
        : rows.map((row) => `${JSON.stringify(view(row, setting))}\n`).join('');
    }
  }
  return { name, format, chunks: chunks() };
}
