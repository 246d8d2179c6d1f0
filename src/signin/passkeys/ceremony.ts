import type { z } from 'zod';
import type { Config } from '../../kernel/config.ts';
import { Refusal } from '../../kernel/refusal.ts';
import { validate } from '../../kernel/validate.ts';

export function relyingPartyId({ publicUrl }: Config): string {
  return new URL(publicUrl).hostname;
}

/** What every answer from an authenticator must meet. Verifying the user is what shows that a person was there. */
export function expectations(config: Config): {
  expectedOrigin: string;
  expectedRPID: string;
  requireUserVerification: true;
} {
  return { expectedOrigin: config.publicUrl, expectedRPID: relyingPartyId(config), requireUserVerification: true };
}

export const notAccepted = new Refusal('forbidden', 'The passkey was not accepted. Try again.');

export function readCredential<Schema extends z.ZodType>(schema: Schema, json: string): z.output<Schema> | Refusal {
  if (json === '') return new Refusal('forbidden', 'This needs a passkey, which works only with JavaScript on.');
  try {
    const credential = validate(schema, JSON.parse(json));
    return credential instanceof Refusal ? notAccepted : credential;
  } catch {
    return notAccepted;
  }
}
