import { Refusal } from '../kernel/refusal.ts';
import type { Instant } from '../kernel/time.ts';
import type { Approval } from './store.ts';
import { approvalView } from './view.ts';

/** For an open approval. */
export function refuseUntilApproved(approval: Approval, publicUrl: string, now: Instant): Refusal {
  const view = approvalView(approval, publicUrl, now);
  const evidence = { approvalId: approval.id, approvalUrl: view.approvalUrl, approval: view };
  return approval.status === 'approved'
    ? new Refusal('approval_required', 'A person has approved this. Send the same request again with the approvalId.', {
        ...evidence,
        next: 'resume',
      })
    : new Refusal(
        'approval_required',
        'A person has been asked. Wait for their decision, then send the same request again with the approvalId.',
        evidence,
      );
}

export function refuseRejected({ id, reason }: Approval): Refusal {
  return new Refusal('approval_rejected', 'A person rejected this request. Stop and report it.', {
    approvalId: id,
    reason,
  });
}

export function refuseExpired({ id, expiresAt }: Approval): Refusal {
  const detail = `The approval expired at ${expiresAt}. To ask again, send the request without an approvalId.`;
  return new Refusal('approval_expired', detail, { approvalId: id });
}

/** For a decision or a cancellation that comes too late. */
export function refuseSettled(approval: Approval): Refusal {
  if (approval.status === 'expired') return refuseExpired(approval);
  return new Refusal('already_decided', `The approval is already ${approval.status}.`, { approvalId: approval.id });
}
