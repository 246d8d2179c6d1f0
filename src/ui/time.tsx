import type { VNode } from 'preact';
import { daySeconds, hourSeconds, type Instant, secondsBetween } from '../kernel/time.ts';
import { plural } from '../kernel/visible-text.ts';

const formats = new Map<string, Intl.DateTimeFormat>();

/** "Jan 2, 2027, 5:07 PM UTC". */
export function formatTime(instant: Instant, timeZone: string): string {
  let format = formats.get(timeZone);
  if (!format) {
    format = new Intl.DateTimeFormat('en-US', {
      year: 'numeric',
      month: 'short',
      day: 'numeric',
      hour: 'numeric',
      minute: '2-digit',
      timeZone,
      timeZoneName: 'short',
    });
    formats.set(timeZone, format);
  }
  return format.format(new Date(instant));
}

export function Time({ at, zone }: { at: Instant; zone: string }): VNode {
  return <time dateTime={at}>{formatTime(at, zone)}</time>;
}

/** "23 hours". Rounded down, so that nobody thinks they have longer than they do. */
export function timeLeft(now: Instant, deadline: Instant): string {
  const seconds = secondsBetween(now, deadline);
  if (seconds >= 2 * daySeconds) return plural(Math.floor(seconds / daySeconds), 'day');
  if (seconds >= 2 * hourSeconds) return plural(Math.floor(seconds / hourSeconds), 'hour');
  return seconds >= 60 ? plural(Math.floor(seconds / 60), 'minute') : 'under a minute';
}
