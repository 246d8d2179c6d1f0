import { z } from 'zod';
import { email } from './accounts.ts';
import { name, note } from './common.ts';

// The forms of the review and sign-in pages. Unlike the API's, they ignore fields that a browser or scanner adds.

const typed = z.string().max(200).default('');
const credentialJson = z.string().max(20_000).default('');

export const decisionForm = z.object({
  decision: z.enum(['approve', 'reject', 'withdraw'], 'Choose to approve or to reject.'),
  confirmation: typed,
  reason: note.trim().default(''),
  credential: credentialJson,
});
export type DecisionForm = z.output<typeof decisionForm>;

export const addressForm = z.object({ email: z.string().trim().pipe(email) });

export const enrolmentForm = z.object({ name, credential: credentialJson });

export const codeRequestForm = z.object({ purpose: z.enum(['enrol', 'recover']), credential: credentialJson });

/** A path on this site. A browser reads `//host` and `/\host` as another site. */
export const returnPath = z
  .string()
  .max(2000)
  .regex(/^\/(?:console|approvals|security)(?:[/?][!-~]*)?$/);

const base64url = z.base64url().max(10_000);
const credential = z.object({
  id: base64url,
  rawId: base64url,
  type: z.literal('public-key'),
  clientExtensionResults: z.object({}).default({}),
});

export const passkeyAssertion = credential.extend({
  response: z.object({ clientDataJSON: base64url, authenticatorData: base64url, signature: base64url }),
});

export const passkeyRegistration = credential.extend({
  response: z.object({
    clientDataJSON: base64url,
    attestationObject: base64url,
    transports: z.array(z.string().max(30)).max(10).default([]),
  }),
});
