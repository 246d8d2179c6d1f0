import { given } from '../db/paging.ts';

/** For an option that may be repeated. */
export function collect(value: string, earlier: string[] = []): string[] {
  return [...earlier, value];
}

/** For an option that may be repeated or hold several values with commas between them. */
export function collectWords(value: string, earlier: string[] = []): string[] {
  return [...earlier, ...value.split(/[\s,]+/).filter(Boolean)];
}

/** Reads an option that was given, and leaves one that was not. */
export function ifGiven<Typed, Value>(typed: Typed | undefined, read: (typed: Typed) => Value): Value | undefined {
  return typed === undefined ? undefined : read(typed);
}

/** As `ifGiven`, and the word "none" lifts the setting. */
export function orNone<Value>(typed: string | undefined, read: (typed: string) => Value): Value | null | undefined {
  return typed === 'none' ? null : ifGiven(typed, read);
}

/** `Number` would also take "", "1e3" and "1.000". */
export function wholeNumber(typed: string, option: string): number {
  if (!/^\d{1,15}$/.test(typed)) throw new Error(`${option}: Give a whole number, in digits only.`);
  return Number(typed);
}

/** The settings that were given, of which there must be one. */
export function someChange(settings: Record<string, unknown>): Record<string, unknown> {
  const changes = given(settings);
  if (Object.keys(changes).length === 0) throw new Error('Give something to change. --help lists the options.');
  return changes;
}
