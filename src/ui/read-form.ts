import type { Context, Middleware } from 'koa';
import { readBytes } from '../http/body.ts';
import { invalidField, Refusal } from '../kernel/refusal.ts';
import { sizes } from '../kernel/sizes.ts';
import { sendRefusal } from './error-page.tsx';

export interface Form {
  /** Each text field's last value. Pass them through `validate`. */
  fields: Record<string, string>;
  /** For repeated fields and files. */
  data: FormData;
}

/** Reads a URL-encoded or multipart form, unless the browser says that another site sent it. */
export async function readForm(ctx: Context, limit: number = sizes.jsonBodyBytes): Promise<Form | Refusal> {
  const bytes = await readBytes(ctx.req, limit);
  if (bytes instanceof Refusal) return bytes;
  if (['cross-site', 'same-site'].includes(ctx.get('sec-fetch-site'))) {
    return new Refusal('forbidden', 'This form was sent from another site. Open the page itself and try again.');
  }
  const type = ctx.get('content-type') || 'application/x-www-form-urlencoded';
  const data = await new Response(bytes as Buffer<ArrayBuffer>, { headers: { 'content-type': type } })
    .formData()
    .catch(() => undefined);
  if (!data) return invalidField('', 'The body is not a form.');
  const texts = [...data].filter((entry): entry is [string, string] => typeof entry[1] === 'string');
  return { fields: Object.fromEntries(texts), data };
}

// Enough for a typed reason or a passkey's answer.
const smallFormBytes = 64 * 1024;

/** Handles the POST of a small form that anyone may send. */
export function withForm(handle: (ctx: Context, fields: Form['fields']) => Promise<void>): Middleware {
  return async (ctx) => {
    const form = await readForm(ctx, smallFormBytes);
    return form instanceof Refusal ? sendRefusal(ctx, form) : handle(ctx, form.fields);
  };
}

/** A refusal's messages by field path, to show beside each field. */
export function errorsByField(refusal: Refusal | undefined): Record<string, string> {
  const errors = refusal?.errors ?? [];
  return Object.fromEntries(errors.toReversed().map(({ path, message }) => [path, message]));
}
