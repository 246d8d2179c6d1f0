import { stringify } from 'csv-stringify/sync';
import { localDate, type Span, spanOfDate } from '../kernel/local-day.ts';
import { toDecimal } from '../kernel/money.ts';
import type { Instant } from '../kernel/time.ts';

/** A bigint is an amount, to be written in major units. Unlike text, its minus sign gets no guard against formulas. */
export type Cell = string | number | boolean | bigint | null;

export function decimal(amountMinor: number | null): Cell {
  return amountMinor === null ? null : BigInt(amountMinor);
}

/** Gives the dates of instants that come in order, with zone arithmetic once a day and not once a row. */
export function calendarOf(timeZone: string): (instant: Instant) => string {
  let date = '';
  let day: Span = { start: '', end: '' };
  return (instant) => {
    if (instant < day.start || instant >= day.end) {
      date = localDate(instant, timeZone);
      day = spanOfDate(date, timeZone);
    }
    return date;
  };
}

/** Without it, Excel reads accents as a legacy code page. */
export const byteOrderMark = '\ufeff';

export function toCsv(rows: Cell[][], currency: string): string {
  return stringify(rows, {
    record_delimiter: 'windows',
    escape_formulas: true,
    // Spreadsheets also split on a bare semicolon, tab or line feed, which would start a cell with no guard.
    quoted_match: /[;\t\r\n]|^ /,
    cast: {
      boolean: String,
      bigint: (amountMinor) => toDecimal(Number(amountMinor), currency),
    },
  });
}
