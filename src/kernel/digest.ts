import { hash } from 'node:crypto';
import { stringify } from 'safe-stable-stringify';

/** The RFC 8785 form: for what `validate` lets in, that is JSON.stringify with members in code unit order. */
export function canonicalJson(value: unknown): string {
  return stringify(value) as string;
}

export function digestOf(value: unknown): string {
  return hash('sha256', canonicalJson(value));
}

/** The names of the members whose values differ. */
export function differingFields<Fields extends object>(a: Fields, b: Fields): string[] {
  const names = Object.keys(a) as (keyof Fields & string)[];
  return names.filter((name) => canonicalJson(a[name]) !== canonicalJson(b[name]));
}
