import { z } from 'zod';
import { approval } from './approvals.ts';
import { amountMinor, problem } from './common.ts';
import { pricedLine } from './orders.ts';

const evidence = z.object({
  approval,
  reason: z.string().nullable().describe("With approval_rejected: the person's words."),
  shortfallMinor: amountMinor.describe('With insufficient_funds.'),
  limit: z.enum(['per_order', 'daily', 'rolling']).describe('With limit_exceeded.'),
  cap: z.string().describe('With too_many_approvals: the field of the mandate that was reached.'),
  remainingMinor: amountMinor.describe('With limit_exceeded.'),
  totalMinor: amountMinor.describe('With price_changed.'),
  expectedTotalMinor: amountMinor.describe('With price_changed.'),
  items: z.array(pricedLine).describe('With price_changed.'),
  fields: z.array(z.string()).describe('With a mismatch or a conflict: the fields that differ.'),
  field: z.string().describe('With outside_mandate: the field that is not allowed.'),
  scope: z.string().describe('With forbidden: the scope that the agent lacks.'),
  address: z.string().describe('With ip_blocked.'),
});

/** A problem with the members that particular codes add. */
export const problemWithEvidence = problem.extend(evidence.partial().shape).meta({ id: 'Problem' });
