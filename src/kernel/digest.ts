import { hash } from 'node:crypto';
import canonicalize from 'canonicalize';

/** The RFC 8785 form. */
export function canonicalJson(value: unknown): string {
  return canonicalize(value) as string;
}

export function digestOf(value: unknown): string {
  return hash('sha256', canonicalJson(value));
}

/** The names of the members whose values differ. */
export function differingFields<Fields extends object>(a: Fields, b: Fields): string[] {
  const names = Object.keys(a) as (keyof Fields & string)[];
  return names.filter((name) => canonicalJson(a[name]) !== canonicalJson(b[name]));
}
