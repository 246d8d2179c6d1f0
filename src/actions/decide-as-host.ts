import { decideApproval } from '../approvals/decide-approval.ts';
import { statusAt } from '../approvals/status.ts';
import { type Approval, approvalById } from '../approvals/store.ts';
import type { Books } from '../db/books.ts';
import type { Caller } from '../kernel/origin.ts';
import { notFound, Refusal } from '../kernel/refusal.ts';
import type { HostDecision } from '../schemas/approvals.ts';
import type { ReplyResult, TypedReply } from '../schemas/conversations.ts';
import type { Keyring } from '../signing/keyring.ts';
import { assessCall } from './assess-call.ts';
import { findConversation, isTurnRunning, pendingApprovalsOf } from './conversations.ts';
import { meaningOf } from './reply-rule.ts';
import { type Conversation, toolByName } from './store.ts';

const turnInProgress = new Refusal(
  'turn_in_progress',
  'The assistant is still responding. Decide when its turn has ended.',
);

/** The Approve or Cancel button. A late press gives the approval back as expired. */
export async function pressButton(
  books: Books,
  keyring: Keyring,
  caller: Caller,
  approvalId: string,
  { decision, reason }: HostDecision,
): Promise<Approval | Refusal> {
  const approval = await books.own(approvalById.of(approvalId));
  if (!approval?.conversationId) return notFound('approval');
  const conversation = await findConversation(books, caller, approval.conversationId);
  if (conversation instanceof Refusal || conversation.agentId !== approval.agentId) return notFound('approval');
  if (approval.kind === 'order')
    return new Refusal(
      'forbidden',
      'A host cannot decide an order. Its principal does, from the emailed link or the console.',
    );
  if (statusAt(approval, books.now) === 'pending' && isTurnRunning(conversation, books.now)) return turnInProgress;

  const decided = await decideApproval(books, keyring, {
    approvalId,
    personId: conversation.principalId,
    decision: decision === 'approve' ? 'approved' : 'rejected',
    method: 'host_button',
    reason,
  });
  return decided instanceof Refusal && decided.code === 'approval_expired' ? approval : decided;
}

/** As it was shown, and as the tool is registered now: an owner may have tightened it since. */
async function acceptsPlainYes(books: Books, approval: Approval): Promise<boolean> {
  if (approval.kind !== 'action' || !approval.subject.plainYesAccepted) return false;
  const tool = await books.one(toolByName.of(books.accountId, approval.subject.tool));
  return assessCall(approval.subject, tool?.settings, false).call.plainYesAccepted;
}

async function isApprovedByReply(
  books: Books,
  { text, approvalIds }: TypedReply,
  pending: Approval[],
  { tainted }: Conversation,
): Promise<boolean> {
  const seen = new Set(approvalIds);
  if (tainted || !pending.every(({ id, kind }) => kind === 'action' && seen.has(id))) return false;
  switch (meaningOf(text)) {
    case 'plain_yes':
      for (const approval of pending) if (!(await acceptsPlainYes(books, approval))) return false;
      return true;
    case 'confirm_launch':
      return pending.length === 1;
    case 'other':
      return false;
  }
}

/** A typed reply approves everything that is pending, or nothing. */
export async function relayReply(
  books: Books,
  keyring: Keyring,
  conversation: Conversation,
  reply: TypedReply,
): Promise<ReplyResult | Refusal> {
  if (isTurnRunning(conversation, books.now)) return turnInProgress;
  const pending = await pendingApprovalsOf(books, conversation);
  if (!(await isApprovedByReply(books, reply, pending, conversation)))
    return { approved: [], needsButton: pending.length > 0 };
  for (const { id } of pending) {
    const verdict = {
      approvalId: id,
      personId: conversation.principalId,
      decision: 'approved',
      method: 'host_reply',
    } as const;
    const decided = await decideApproval(books, keyring, verdict);
    // They share a principal and are all pending, so only the first can be refused.
    if (decided instanceof Refusal) return decided;
  }
  return { approved: pending.map(({ id }) => id), needsButton: false };
}
