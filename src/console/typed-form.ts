import type { z } from 'zod';
import { type FieldError, invalidFields, Refusal } from '../kernel/refusal.ts';
import { daySeconds, hourSeconds } from '../kernel/time.ts';
import { parseAmount } from '../kernel/typed-amount.ts';
import { isStorableText, validate } from '../kernel/validate.ts';

export const unitSeconds = { days: daySeconds, hours: hourSeconds, minutes: 60, seconds: 1 };

export function linesOf(text: string): string[] {
  return text
    .split(/[\r\n]+/)
    .map((line) => line.trim())
    .filter(Boolean);
}

/**
 * Turns what a person typed into the API's own input. A field is named after its path in that input, so a schema's or
 * a use case's error finds its way back to the field. A blank field reads as null.
 */
export class TypedForm {
  private readonly errors: FieldError[] = [];

  constructor(
    readonly data: FormData,
    private readonly currency: string,
  ) {}

  refuse(path: string, message: string): null {
    this.errors.push({ path, message });
    return null;
  }

  text(name: string): string {
    const value = this.data.get(name);
    return typeof value === 'string' ? value.replaceAll('\r\n', '\n').trim() : '';
  }

  /** What the form acts on, exactly as the page gave it. Text that no database could hold names nothing. */
  target(): string {
    const value = this.data.get('target');
    return typeof value === 'string' && isStorableText(value) ? value : '';
  }

  has(name: string): boolean {
    return this.data.has(name);
  }

  /** Typed in major units. */
  amount(name: string): number | null {
    const text = this.text(name);
    const amountMinor = text === '' ? null : parseAmount(text, this.currency);
    return amountMinor instanceof Refusal ? this.refuse(name, amountMinor.detail) : amountMinor;
  }

  whole(name: string): number | null {
    const text = this.text(name);
    if (text === '') return null;
    return /^\d{1,15}$/.test(text) ? Number(text) : this.refuse(name, 'Give a whole number, such as 20.');
  }

  seconds(name: string): number | null {
    const count = this.whole(name);
    const unit = Object.entries(unitSeconds).find(([unitName]) => unitName === this.text(`${name}Unit`));
    if (count === null) return null;
    if (!unit) return this.refuse(name, 'Choose a unit.');
    const seconds = count * unit[1];
    return seconds >= 1 && seconds <= 366 * daySeconds ? seconds : this.refuse(name, 'Give a second to a year.');
  }

  /** The ticked boxes of a group that needs at least one. */
  ticked(name: string, ifNone: string): unknown[] {
    if (!this.has(name)) this.refuse(name, ifNone);
    return this.data.getAll(name);
  }

  /** Gives every fault at once: those met while reading, and the schema's for the other fields. */
  check<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> | Refusal {
    const result = validate(schema, input);
    if (this.errors.length === 0) return result;
    const others = result instanceof Refusal ? result.errors : [];
    return invalidFields([...this.errors, ...others.filter(({ path }) => !this.errors.some((e) => e.path === path))]);
  }
}
