import { Temporal } from 'temporal-polyfill';
import type { Instant } from './time.ts';

export interface Span {
  start: Instant;
  /** Exclusive. */
  end: Instant;
}

/** The instants of a date such as "2027-03-14" in a time zone: 23, 24 or 25 hours. */
export function spanOfDate(date: string, timeZone: string): Span {
  const day = Temporal.PlainDate.from(date);
  const startOf = (plain: Temporal.PlainDate): Instant =>
    new Date(plain.toZonedDateTime(timeZone).epochMilliseconds).toISOString();
  return { start: startOf(day), end: startOf(day.add({ days: 1 })) };
}

export function localDate(instant: Instant, timeZone: string): string {
  return Temporal.Instant.from(instant).toZonedDateTimeISO(timeZone).toPlainDate().toString();
}

// Zone arithmetic costs more than the rest of an order, and the answer holds all day.
const latestDayByZone = new Map<string, Span>();

export function localDay(instant: Instant, timeZone: string): Span {
  let day = latestDayByZone.get(timeZone);
  if (!day || instant < day.start || instant >= day.end) {
    day = spanOfDate(localDate(instant, timeZone), timeZone);
    latestDayByZone.set(timeZone, day);
  }
  return day;
}
