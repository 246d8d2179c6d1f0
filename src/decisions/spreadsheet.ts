import { stringify } from 'csv-stringify/sync';
import { localDate, type Span, spanOfDate } from '../kernel/local-day.ts';
import { toDecimal } from '../kernel/money.ts';
import type { Instant } from '../kernel/time.ts';

/** An amount in major units. It is digits from end to end, so its minus sign needs no guard against formulas. */
class Decimal {
  constructor(readonly digits: string) {}
}

export type Cell = string | number | boolean | Decimal | null;

export function decimal(amountMinor: number | null, currency: string): Cell {
  return amountMinor === null ? null : new Decimal(toDecimal(amountMinor, currency));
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

export function toCsv(rows: Cell[][]): string {
  return stringify(rows, {
    record_delimiter: 'windows',
    escape_formulas: true,
    // Spreadsheets also split on a bare semicolon, tab or line feed, which would start a cell with no guard.
    quoted_match: /[;\t\r\n]|^ /,
    cast: {
      boolean: String,
      object: ({ digits }) => ({ value: String(digits), escape_formulas: false }),
    },
  });
}
