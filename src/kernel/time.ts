/** ISO 8601 UTC with milliseconds. These sort as text, in JavaScript and in both databases. */
export type Instant = string;

export interface Clock {
  now(): Instant;
}

export const systemClock: Clock = { now: () => new Date().toISOString() };

export const hourSeconds = 3600;
export const daySeconds = 24 * hourSeconds;

// The requests of a batch share their `now`, and add the same few spans to it.
let lastSums = { from: '', bySeconds: new Map<number, Instant>() };

export function addSeconds(instant: Instant, seconds: number): Instant {
  if (lastSums.from !== instant) lastSums = { from: instant, bySeconds: new Map() };
  let sum = lastSums.bySeconds.get(seconds);
  if (sum === undefined) {
    sum = new Date(Date.parse(instant) + seconds * 1000).toISOString();
    lastSums.bySeconds.set(seconds, sum);
  }
  return sum;
}

export function secondsBetween(from: Instant, to: Instant): number {
  return (Date.parse(to) - Date.parse(from)) / 1000;
}

export function earlier(a: Instant, b: Instant): Instant {
  return a < b ? a : b;
}

export function later(a: Instant, b: Instant): Instant {
  return a > b ? a : b;
}

/** A clock that is set back would otherwise revive an approval that was already shown as expired. */
export function neverBackwards(clock: Clock): Clock {
  let latest = '';
  return {
    now() {
      latest = later(latest, clock.now());
      return latest;
    },
  };
}
