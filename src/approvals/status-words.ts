import { formatMoney } from '../kernel/money.ts';
import type { ApprovalStatus, CancelCause, Method } from '../schemas/approvals.ts';
import type { Tone } from '../ui/components.tsx';
import type { Approval } from './store.ts';

export const statusLabels: Record<ApprovalStatus, { label: string; tone: Tone }> = {
  pending: { label: 'Waiting', tone: 'warn' },
  approved: { label: 'Approved', tone: 'good' },
  consumed: { label: 'Approved and used', tone: 'good' },
  rejected: { label: 'Rejected', tone: 'bad' },
  expired: { label: 'Expired', tone: 'neutral' },
  cancelled: { label: 'Cancelled', tone: 'neutral' },
};

export const methodLabels: Record<Method, string> = {
  email_link: 'Emailed link',
  local_mail: 'Link in the local mail folder',
  console: 'Console',
  passkey: 'Passkey',
  host_button: 'Button in a chat',
  host_reply: 'Reply in a chat',
};

export interface Outcome {
  title: string;
  detail: string;
}

const cancellations: Record<CancelCause, Outcome> = {
  requested: { title: 'This request was cancelled', detail: 'It was called off before it was used.' },
  replaced: {
    title: 'This request was replaced',
    detail: 'The agent changed what it asks for, so a newer request took its place.',
  },
  withdrawn: { title: 'The approval was withdrawn', detail: 'It was taken back before the agent used it.' },
  restored: {
    title: 'This request was cancelled',
    detail: 'Countersign was restored from a backup, which cancels every open request. The agent can ask again.',
  },
};

/** Where a request stands, and what follows from that. It names no person and holds none of the agent's text. */
export function outcomeOf(approval: Approval, status: ApprovalStatus): Outcome {
  const isOrder = approval.kind === 'order';
  const nothing = isOrder ? 'Nothing was ordered' : 'Nothing was run';
  const outcomes: Record<ApprovalStatus, Outcome> = {
    pending: { title: 'Waiting for a decision', detail: 'The agent cannot go ahead until a person approves.' },
    approved: {
      title: 'Approved',
      detail: `The agent may now ${isOrder ? 'place this order' : 'run this action'}, once.`,
    },
    consumed: {
      title: 'Approved and used',
      detail: isOrder ? 'The order has been placed.' : 'The agent has been given its one go-ahead.',
    },
    rejected: { title: 'Rejected', detail: `${nothing}, and the agent cannot send this request again.` },
    expired: {
      title: 'This request has expired',
      detail: `${approval.decision ? 'It was approved, but not used in time' : 'Nobody decided in time'}. ${nothing}. If it is still needed, the agent must ask again.`,
    },
    cancelled: cancellations[approval.cancelCause ?? 'requested'],
  };
  return outcomes[status];
}

/** For a request that replaces an earlier one. */
export function priceChangeOf({ amountMinor, previousAmountMinor, currency }: Approval): string | undefined {
  if (previousAmountMinor === null || amountMinor === null) return;
  const [before, now] = [formatMoney(previousAmountMinor, currency), formatMoney(amountMinor, currency)];
  const change = amountMinor - previousAmountMinor;
  if (change === 0) return `The total is still ${now}, but something else has changed.`;
  return `The total was ${before} and is now ${now}: ${formatMoney(Math.abs(change), currency)} ${change > 0 ? 'more' : 'less'}.`;
}

export const testWarning = 'This is a test. It comes from a test agent, which never touches the wallet.';
