import { z } from 'zod';
import { currencyDigits } from '../kernel/currencies.ts';
import { refusals } from '../kernel/refusal.ts';
import { sizes } from '../kernel/sizes.ts';

export function text(maxCharacters: number): z.ZodString {
  return z
    .string()
    .max(maxCharacters)
    .regex(/^\s*\S[\s\S]*$/, 'This must not be empty.');
}

export const id = z.string().min(1).max(100);
export const name = text(sizes.nameCharacters);
export const note = z.string().max(sizes.noteCharacters);
export const reference = text(sizes.referenceCharacters);
export const byId = z.object({ id });

export const amountMinor = z
  .int({
    error: (issue) =>
      issue.input === undefined ? undefined : 'Give a whole number of minor units, such as 1618 for 16.18.',
  })
  .min(0, 'An amount must not be negative.');

export const currency = z
  .string()
  .refine((code) => currencyDigits.has(code), 'Give an ISO 4217 code in capitals, such as USD.');

export const instant = z.string().meta({ format: 'date-time' });
export const instantInput = z.iso
  .datetime({ offset: true })
  .overwrite((value) => {
    const time = new Date(value);
    return Number.isNaN(time.getTime()) ? value : time.toISOString();
  })
  .refine((value) => /^\d/.test(value), 'Give a time between the years 0 and 9999.');

export const timeZone = z.string().refine((zone) => {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone: zone }));
  } catch {
    return false;
  }
}, 'Give an IANA time zone, such as Europe/London.');

export type JsonObject = Record<string, unknown>;

// z.record would copy the object and drop a member named __proto__, which would then run without having been shown.
export const jsonObject = z
  .unknown()
  .refine((value) => typeof value === 'object' && value !== null && !Array.isArray(value), 'Give a JSON object.')
  .meta({ type: 'object' }) as unknown as z.ZodType<JsonObject, JsonObject>;

export const pageQuery = z.strictObject({
  limit: z.coerce.number().int().min(1).max(sizes.pageRows).default(100),
  cursor: z
    .string()
    .regex(/^\d{1,15}$/, 'Pass the nextCursor of the page before.')
    .optional(),
  order: z.enum(['asc', 'desc']).optional().describe('Oldest first, or newest first.'),
});
export type PageQuery = z.output<typeof pageQuery>;

export interface Page<Item> {
  data: Item[];
  nextCursor: string | null;
}

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ data: z.ZodArray<Item>; nextCursor: z.ZodNullable<z.ZodString> }> {
  return z.object({ data: z.array(item), nextCursor: z.string().nullable() });
}

export const problem = z
  .looseObject({
    type: z.string(),
    title: z.string(),
    status: z.int(),
    code: z.enum(Object.keys(refusals) as [keyof typeof refusals]),
    detail: z.string(),
    correlationId: z.string(),
    retryable: z.boolean(),
    next: z.enum(['fix_request', 'escalate', 'wait', 'resume', 'ask_again', 'retry']),
    errors: z.array(z.looseObject({ path: z.string(), message: z.string() })).optional(),
    approvalId: id.optional(),
    approvalUrl: z.string().optional(),
  })
  .meta({ id: 'Problem' });
export type Problem = z.output<typeof problem>;
