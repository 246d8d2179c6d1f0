import { z } from 'zod';
import { isAddressRange } from '../kernel/address.ts';
import { sizes } from '../kernel/sizes.ts';
import { keySecret } from './accounts.ts';
import { amountMinor, currency, id, instant, name, note, text } from './common.ts';

const limit = amountMinor.nullable();
const cap = z.int().min(0).nullable();
const addressRange = z.string().refine(isAddressRange, 'Give an address or a CIDR, such as 192.0.2.0/24.');

export const party = text(sizes.descriptionCharacters);

const mandateFields = {
  purpose: note.nullable(),
  perOrderLimitMinor: limit,
  dailyLimitMinor: limit,
  rollingLimit: z.strictObject({ amountMinor, days: z.int().min(1).max(3660) }).nullable(),
  unattendedLimitMinor: limit,
  merchants: z.array(party).max(sizes.listEntries).nullable(),
  recipients: z.array(party).max(sizes.listEntries).nullable(),
  allowedIps: z.array(addressRange).max(sizes.listEntries).nullable(),
  statedPrices: z.boolean(),
  maxPendingApprovals: cap,
  maxApprovalsPerHour: cap,
};

/** As the owner writes it. */
const writtenMandate = z.strictObject({
  ...mandateFields,
  unattendedLimitMinor: z
    .union([amountMinor, z.literal('default')], 'Give a whole number of minor units, null, or "default".')
    .nullable()
    .describe('"default" follows the threshold, at ten times it.'),
});
export type WrittenMandate = z.output<typeof writtenMandate>;

/** As it applies. */
export const mandate = z.object(mandateFields).meta({ id: 'Mandate' });
export type Mandate = z.output<typeof mandate>;

export const scope = z.enum(['orders', 'actions', 'write:confirm']);

const agentSettings = z.strictObject({
  name,
  principalIds: z.array(id).max(100),
  approvalThresholdMinor: limit.optional(),
  mandate: writtenMandate.partial().optional().describe('Fields that are left out keep their values.'),
  scopes: z.array(scope).max(3).optional(),
});

export const newAgent = agentSettings.extend({ test: z.boolean().optional() });
export type NewAgent = z.output<typeof newAgent>;

export const agentChanges = agentSettings.extend({ suspended: z.boolean() }).partial();
export type AgentChanges = z.output<typeof agentChanges>;

export const agent = z
  .object({
    id,
    name,
    principalIds: z.array(id),
    approvalThresholdMinor: limit.describe("The agent's own threshold, if it has one."),
    thresholdMinor: amountMinor.describe('The threshold that applies.'),
    mandate,
    scopes: z.array(scope),
    test: z.boolean(),
    suspended: z.boolean(),
    createdAt: instant,
  })
  .meta({ id: 'Agent' });
export type AgentView = z.output<typeof agent>;

export const agentWithKey = agent.extend({ key: keySecret });
export type AgentWithKey = z.output<typeof agentWithKey>;

const allowance = z.object({ limitMinor: amountMinor, spentMinor: z.number(), remainingMinor: amountMinor }).nullable();
export type Allowance = z.output<typeof allowance>;

export const limits = z
  .object({ perOrder: allowance, daily: allowance, rolling: allowance, unattended: allowance })
  .describe('Each is null where there is no such limit.');
export type Limits = z.output<typeof limits>;

export const budget = agent
  .extend({ currency, limits, balanceMinor: limit.describe("Null when the wallet does not fund this agent's orders.") })
  .meta({ id: 'Budget' });
export type Budget = z.output<typeof budget>;
