import type { Instant } from '../kernel/time.ts';
import type { ApprovalView, DecisionRecord } from '../schemas/approvals.ts';
import { promptMarkdownOf } from './prompt-markdown.ts';
import { statusAt } from './status.ts';
import type { Approval } from './store.ts';
import { summaryOf } from './wording.ts';

export function approvalUrl(publicUrl: string, approvalId: string): string {
  return `${publicUrl}/approvals/${approvalId}`;
}

/** What an agent or a host may see. Fields are named one by one, so that a new column cannot leak by default. */
export function approvalView(approval: Approval, publicUrl: string, now: Instant): ApprovalView {
  const view: ApprovalView = {
    approvalId: approval.id,
    kind: approval.kind,
    status: statusAt(approval, now),
    agentId: approval.agentId,
    test: approval.test,
    decision: approval.decision,
    approver: approval.approver,
    method: approval.method,
    reason: approval.reason,
    decidedAt: approval.decidedAt,
    amountMinor: approval.amountMinor,
    previousAmountMinor: approval.previousAmountMinor,
    currency: approval.currency,
    reference: approval.reference,
    digest: approval.digest,
    triggers: approval.triggers,
    thresholdMinor: approval.thresholdMinor,
    summary: summaryOf(approval),
    promptMarkdown: promptMarkdownOf(approval),
    approvalUrl: approvalUrl(publicUrl, approval.id),
    conversationId: approval.conversationId,
    createdAt: approval.createdAt,
    expiresAt: approval.expiresAt,
    cancelCause: approval.cancelCause,
    replacedBy: approval.replacedBy,
    consumedAt: approval.consumedAt,
    orderId: approval.kind === 'order' ? approval.consumedBy : null,
    actionId: approval.kind === 'action' ? approval.consumedBy : null,
    chargedMinor: approval.chargedMinor,
    correlationId: approval.correlationId,
  };
  return approval.kind === 'action'
    ? Object.assign(view, approval.subject, { executed: approval.status === 'consumed' })
    : view;
}

/** What an admin or an auditor sees. */
export function decisionRecordOf(approval: Approval, publicUrl: string, now: Instant): DecisionRecord {
  const { agentName, approverName, signedApproval, assertion } = approval;
  return Object.assign(approvalView(approval, publicUrl, now), approval.subject, {
    agentName,
    approverName,
    signedApproval,
    assertion,
  });
}
