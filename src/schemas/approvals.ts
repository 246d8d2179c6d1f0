import { z } from 'zod';
import { sizes } from '../kernel/sizes.ts';
import { toolCall } from './actions.ts';
import { amountMinor, currency, id, instant, note, pageQuery, reference } from './common.ts';
import { purchase } from './orders.ts';

export const approvalKind = z.enum(['order', 'action']);
export type ApprovalKind = z.output<typeof approvalKind>;

export const approvalStatus = z.enum(['pending', 'approved', 'rejected', 'expired', 'cancelled', 'consumed']);
export type ApprovalStatus = z.output<typeof approvalStatus>;

export const decision = z.enum(['approved', 'rejected']);
export type Decision = z.output<typeof decision>;

export const method = z.enum(['email_link', 'local_mail', 'console', 'passkey', 'host_button', 'host_reply']);
export type Method = z.output<typeof method>;

export const trigger = z.enum([
  'threshold',
  'unattended_limit',
  'write_confirm',
  'asked_before',
  'recently_rejected',
  'always',
  'unregistered',
  'irreversible',
  'bulk',
  'unreadable_params',
  'tainted',
]);
export type Trigger = z.output<typeof trigger>;

export const cancelCause = z.enum(['requested', 'replaced', 'withdrawn', 'restored']);
export type CancelCause = z.output<typeof cancelCause>;

export const approval = z
  .object({
    approvalId: id,
    kind: approvalKind,
    status: approvalStatus,
    agentId: id,
    test: z.boolean(),
    decision: decision.nullable(),
    approver: id.nullable(),
    method: method.nullable(),
    reason: z.string().nullable(),
    decidedAt: instant.nullable(),
    amountMinor: amountMinor.nullable(),
    previousAmountMinor: amountMinor.nullable().describe('The amount of the approval that this one replaces.'),
    currency,
    reference,
    digest: z.string(),
    triggers: z.array(trigger),
    thresholdMinor: amountMinor,
    summary: z.string(),
    promptMarkdown: z.string(),
    approvalUrl: z.string().describe('Shows the status. It cannot decide anything.'),
    conversationId: id.nullable(),
    createdAt: instant,
    expiresAt: instant,
    cancelCause: cancelCause.nullable(),
    replacedBy: id.nullable(),
    consumedAt: instant.nullable(),
    orderId: id.nullable(),
    actionId: id.nullable(),
    chargedMinor: amountMinor.nullable(),
    correlationId: id,
    ...toolCall.partial().shape,
    executed: z.boolean().optional().describe('For an action: whether its go-ahead has been given.'),
  })
  .meta({ id: 'Approval' });
export type ApprovalView = z.output<typeof approval>;

/** What only admins and auditors see. */
export const decisionRecord = approval
  .extend({
    ...purchase.partial().shape,
    agentName: z.string(),
    approverName: z.string().nullable(),
    signedApproval: z.string().nullable(),
    assertion: z.unknown().describe("The passkey's assertion, when one decided."),
  })
  .meta({ id: 'DecisionRecord' });
export type DecisionRecord = z.output<typeof decisionRecord>;

export const waitQuery = z.strictObject({
  wait: z.coerce
    .number()
    .min(0)
    .default(0)
    .describe(`Seconds to wait while it is pending. Over ${sizes.waitSeconds} counts as ${sizes.waitSeconds}.`),
});

export const approvalsQuery = pageQuery.extend({ status: approvalStatus.optional(), reference: reference.optional() });
export type ApprovalsQuery = z.output<typeof approvalsQuery>;

export const hostDecision = z.strictObject({ decision: z.enum(['approve', 'reject']), reason: note.optional() });
export type HostDecision = z.output<typeof hostDecision>;
