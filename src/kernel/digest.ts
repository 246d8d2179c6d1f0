import { hash } from 'node:crypto';
import { stringify } from 'safe-stable-stringify';

/** The RFC 8785 form: for what `validate` lets in, that is JSON.stringify with members in code unit order. */
export function canonicalJson(value: unknown): string {
  return stringify(value) as string;
}

export function digestOf(value: unknown): string {
  return hash('sha256', canonicalJson(value));
}

function isSameJson(a: unknown, b: unknown): boolean {
  // A repeat seldom reorders its members, and the canonical form takes many times the memory.
  return JSON.stringify(a) === JSON.stringify(b) || canonicalJson(a) === canonicalJson(b);
}

/** The names of the members whose values differ. */
export function differingFields<Fields extends object>(a: Fields, b: Fields): string[] {
  const names = Object.keys(a) as (keyof Fields & string)[];
  return names.filter((name) => !isSameJson(a[name], b[name]));
}
