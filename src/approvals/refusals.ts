import { Refusal } from '../kernel/refusal.ts';
import type { Instant } from '../kernel/time.ts';
import type { Approval } from './store.ts';
import { approvalUrl, approvalView } from './view.ts';

/** For an open approval. */
export function refuseUntilApproved(approval: Approval, publicUrl: string, now: Instant): Refusal {
  const evidence = { approvalId: approval.id, approvalUrl: approvalUrl(publicUrl, approval.id) };
  const describe = (): object => ({ approval: approvalView(approval, publicUrl, now) });
  if (approval.status === 'approved') {
    const detail = 'A person has approved this. Send the same request again with the approvalId.';
    return new Refusal('approval_required', detail, { ...evidence, next: 'resume' }, describe);
  }
  const detail =
    'A person has been asked. Wait for their decision, then send the same request again with the approvalId.';
  return new Refusal('approval_required', detail, evidence, describe);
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
