import { daySeconds, hourSeconds } from '../kernel/time.ts';

const unitSeconds = { d: daySeconds, h: hourSeconds, m: 60, s: 1 };

/** Seconds from text such as 15m. A bare number is refused, since its unit would be a guess. */
export function parseDuration(typed: string, option: string): number {
  const [, count, unit] = /^(\d+) ?([dhms])$/.exec(typed.trim()) ?? [];
  if (!unit) throw new Error(`${option}: Give a whole number and a unit, such as 90s, 15m, 24h or 7d.`);
  return Number(count) * unitSeconds[unit as keyof typeof unitSeconds];
}

export function formatDuration(seconds: number): string {
  const [unit, size] = Object.entries(unitSeconds).find(([, size]) => seconds % size === 0) ?? ['s', 1];
  return `${seconds / size}${unit}`;
}
