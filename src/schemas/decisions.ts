import { z } from 'zod';
import { approvalKind, approvalStatus, decision, decisionRecord } from './approvals.ts';
import { auditEvent } from './audit.ts';
import { amountMinor, id, instantInput, pageQuery, reference } from './common.ts';

// Number('') is 0, so plain coercion would turn an empty value into a filter.
const amountInQuery = z.preprocess(
  (value) => (typeof value === 'string' && /^-?\d+$/.test(value) ? Number(value) : value),
  amountMinor,
);

const dateOrInstant = z.union(
  [z.iso.date(), instantInput],
  'Give a date such as 2027-03-14, or an instant such as 2027-03-14T09:30:00Z.',
);

export const decisionFilters = z.strictObject({
  agentId: id.optional(),
  approver: id.optional().describe('The id of the person who decided.'),
  decision: decision.optional(),
  status: approvalStatus.optional(),
  kind: approvalKind.optional(),
  reference: reference.optional(),
  correlationId: id.optional(),
  minAmountMinor: amountInQuery.optional().describe('Inclusive.'),
  maxAmountMinor: amountInQuery.optional().describe('Inclusive.'),
  from: dateOrInstant.optional().describe("The first `createdAt`: an instant, or a date in the account's time zone."),
  to: dateOrInstant.optional().describe('An instant, which is left out, or the last whole date to include.'),
});
export type DecisionFilters = z.output<typeof decisionFilters>;

export const decisionsQuery = pageQuery.extend(decisionFilters.shape);
export type DecisionsQuery = z.output<typeof decisionsQuery>;

export const exportFormat = z.enum(['csv', 'jsonl']);
export type ExportFormat = z.output<typeof exportFormat>;

export const exportQuery = decisionFilters.extend({ format: exportFormat.default('csv') });
export type ExportQuery = z.output<typeof exportQuery>;

export const decisionTrail = decisionRecord
  .extend({
    events: z.array(auditEvent).describe('The events with its correlation id, oldest first.'),
    omittedEvents: z.int().describe('Repeated refusals and resends past the first 100. `/v1/audit/events` has them.'),
  })
  .meta({ id: 'DecisionTrail' });
export type DecisionTrail = z.output<typeof decisionTrail>;
