import { z } from 'zod';
import { amountMinor, currency, id, instant, name, timeZone } from './common.ts';

const yearSeconds = 366 * 24 * 3600;
export const ttlSeconds = z.int().min(1).max(yearSeconds);

const accountSettings = z.strictObject({
  name,
  approvalThresholdMinor: amountMinor,
  timeZone,
  orderApprovalTtlSeconds: ttlSeconds,
  actionApprovalTtlSeconds: ttlSeconds,
  funding: z.enum(['wallet', 'external']),
});

export const accountChanges = accountSettings.partial();
export type AccountChanges = z.output<typeof accountChanges>;

export const account = z.object({ id, currency, ...accountSettings.shape, createdAt: instant }).meta({ id: 'Account' });
export type AccountView = z.output<typeof account>;

export const email = z.email({ pattern: z.regexes.html5Email }).max(254);

export const newAccount = z.strictObject({
  name,
  email,
  ownerName: name.optional(),
  currency,
  approvalThresholdMinor: amountMinor,
  timeZone: timeZone.default('UTC'),
});
export type NewAccount = z.output<typeof newAccount>;

const personRole = z.enum(['owner', 'approver', 'auditor']);
export type PersonRole = z.output<typeof personRole>;

export const newPerson = z.strictObject({ email, name, roles: z.array(personRole).min(1).max(3) });
export type NewPerson = z.output<typeof newPerson>;

export const person = z
  .object({ id, ...newPerson.shape, hasPasskey: z.boolean(), createdAt: instant, removedAt: instant.nullable() })
  .meta({ id: 'Person' });
export type PersonView = z.output<typeof person>;

export const newKey = z.strictObject({
  role: z.enum(['admin', 'auditor', 'host'], "Give admin, auditor or host. An agent's key comes with the agent."),
  name,
});
export type NewKey = z.output<typeof newKey>;

export const key = z
  .object({
    id,
    role: z.enum(['admin', 'agent', 'auditor', 'host']),
    name,
    agentId: id.nullable(),
    createdAt: instant,
    revokedAt: instant.nullable(),
  })
  .meta({ id: 'Key' });
export type KeyView = z.output<typeof key>;

export const keySecret = z.string().describe('The bearer secret. It is shown only this once.');
export const issuedKey = key.extend({ key: keySecret });
export type IssuedKey = z.output<typeof issuedKey>;
