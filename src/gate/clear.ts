import { thresholdOf } from '../accounts/terms.ts';
import { consumeApproval } from '../approvals/consume-approval.ts';
import { openApproval } from '../approvals/open-approval.ts';
import { wasRecentlyRejected } from '../approvals/recently-rejected.ts';
import { refuseUntilApproved } from '../approvals/refusals.ts';
import { isOpen } from '../approvals/status.ts';
import type { Approval, Subject } from '../approvals/store.ts';
import { expireIfDue } from '../approvals/transition.ts';
import { coversConversation, verifyApproval } from '../approvals/verify-approval.ts';
import type { Books } from '../db/books.ts';
import { invalidField, Refusal } from '../kernel/refusal.ts';
import { addSeconds, earlier, type Instant } from '../kernel/time.ts';
import { limitsOf, refuseOverLimit } from '../mandates/limits.ts';
import { addToTally } from '../mandates/tallies.ts';
import type { Limits } from '../schemas/agents.ts';
import type { Trigger } from '../schemas/approvals.ts';
import type { Services } from '../services.ts';
import type { Standing } from './admit.ts';
import { refuseFlood } from './asking-caps.ts';
import { approvalForReference } from './reference.ts';

/** A request of either kind, in the terms that both gates share. */
export interface Passage {
  shown: Subject;
  reference: string;
  digest: string;
  amountMinor: number | null;
  approvalId: string | undefined;
  /** The gate's own reasons to ask, beside the shared ones. */
  triggers: Trigger[];
  /** Marks of an earlier rejection that make this request ask. */
  marksToAvoid(): string[];
  /** Marks that a rejection of this request would leave. */
  marksToLeave(): string[];
  differences(approval: Approval): string[];
  ttlSeconds: number;
  quoteExpiresAt?: Instant;
  conversationId: string | null;
  /** The host that may decide it. Called only when a person must be asked. */
  findHostId(): Promise<string | null>;
}

async function triggersOf(
  books: Books,
  { account, agent }: Standing,
  passage: Passage,
  limits: Limits,
  wasAsked: boolean,
): Promise<Trigger[]> {
  const { amountMinor } = passage;
  const triggers: Trigger[] = [];
  if (amountMinor !== null && amountMinor >= thresholdOf(account, agent)) triggers.push('threshold');
  if (amountMinor !== null && limits.unattended && amountMinor >= limits.unattended.remainingMinor)
    triggers.push('unattended_limit');
  if (agent.scopes.includes('write:confirm')) triggers.push('write_confirm');
  if (wasAsked) triggers.push('asked_before');
  if (await wasRecentlyRejected(books, agent.id, passage.marksToAvoid)) triggers.push('recently_rejected');
  return [...triggers, ...passage.triggers];
}

/** Whether the reference's latest approval already asks this, of someone who can still be reached. */
function isOpenFor(
  approval: Approval,
  { digest, amountMinor, conversationId }: Passage,
  hostId: string | null,
): boolean {
  const isSame = approval.digest === digest && approval.amountMinor === amountMinor;
  const isStranded = approval.status === 'pending' && approval.hostId !== null && approval.hostId !== hostId;
  return isOpen(approval.status) && isSame && coversConversation(approval, conversationId) && !isStranded;
}

async function ask(
  books: Books,
  { account, agent }: Standing,
  passage: Passage,
  triggers: Trigger[],
  latest?: Approval,
): Promise<Approval | Refusal> {
  const { shown, reference, digest, amountMinor, quoteExpiresAt, conversationId } = passage;
  const hostId = await passage.findHostId();
  const previous = latest && expireIfDue(books, latest);
  if (previous && isOpenFor(previous, passage, hostId)) return previous;
  if (quoteExpiresAt !== undefined && quoteExpiresAt <= books.now) {
    return invalidField('quoteExpiresAt', 'The quote has expired, so there is no time to approve it. Get a new one.');
  }
  const flood = await refuseFlood(books, agent, previous?.id);
  if (flood) return flood;

  await addToTally(books, agent.id, { asks: 1 });
  const fullLife = addSeconds(books.now, passage.ttlSeconds);
  const terms = {
    reference,
    digest,
    amountMinor,
    currency: account.currency,
    triggers,
    thresholdMinor: thresholdOf(account, agent),
    expiresAt: earlier(fullLife, quoteExpiresAt ?? fullLife),
    conversationId,
    hostId,
    marks: passage.marksToLeave(),
  };
  return openApproval(books, agent, Object.assign(terms, shown), previous);
}

/** Limits, then approval. Gives the approval that lets the request through, or null if it needs none. */
export async function clear(
  books: Books,
  services: Services,
  standing: Standing,
  passage: Passage,
): Promise<Approval | null | Refusal> {
  const { account, agent } = standing;
  const { approvalId, digest, amountMinor, conversationId, differences } = passage;
  const limits = await limitsOf(books, account, agent);
  const overLimit = amountMinor !== null && refuseOverLimit(limits, amountMinor, account.currency);
  if (overLimit) return overLimit;

  if (approvalId !== undefined)
    return verifyApproval(books, services, { approvalId, digest, amountMinor, conversationId, differences });
  const latest = await books.one(approvalForReference(books.origin, passage.shown.kind, passage.reference));
  const triggers = await triggersOf(books, standing, passage, limits, latest !== undefined);
  if (triggers.length === 0) return null;
  const asked = await ask(books, standing, passage, triggers, latest);
  return asked instanceof Refusal ? asked : refuseUntilApproved(asked, services.config.publicUrl, books.now);
}

/** Once nothing else can refuse: uses the approval up and counts the amount toward the limits. */
export async function settle(
  books: Books,
  approval: Approval | null,
  usedBy: string,
  amountMinor: number | null,
): Promise<void> {
  if (approval) consumeApproval(books, approval, usedBy, amountMinor);
  if (amountMinor)
    await addToTally(books, books.origin.actor, { spent: amountMinor, unattended: approval ? 0 : amountMinor });
}
