import type { Books } from '../db/books.ts';
import { digestOf } from '../kernel/digest.ts';
import { notFound, Refusal } from '../kernel/refusal.ts';
import type { Decision, Method } from '../schemas/approvals.ts';
import type { Keyring } from '../signing/keyring.ts';
import { queueNotices } from './notices.ts';
import { findPrincipal } from './principal.ts';
import { refuseSettled } from './refusals.ts';
import { signApproval } from './signed-approval.ts';
import { type Approval, approvalById, rejections } from './store.ts';
import { expireIfDue, recordAbout, save } from './transition.ts';

export interface Verdict {
  approvalId: string;
  personId: string;
  decision: Decision;
  method: Method;
  reason?: string;
  /** The verified passkey assertion, for the record. */
  assertion?: object;
}

/** Whether the method shows more than the ability to read the person's mail. A host's own sign-in does. */
const outranksMail: Record<Method, boolean> = {
  email_link: false,
  local_mail: false,
  console: false,
  passkey: true,
  host_button: true,
  host_reply: true,
};

/** The only way to a yes or a no. The caller has established that it is this person who says so. */
export async function decideApproval(books: Books, keyring: Keyring, verdict: Verdict): Promise<Approval | Refusal> {
  const found = await books.own(approvalById.of(verdict.approvalId));
  if (!found) return notFound('approval');
  const principal = await findPrincipal(books, found.agentId, verdict.personId);
  if (principal instanceof Refusal) return principal;
  const { agent, person } = principal;
  const pending = expireIfDue(books, found);
  if (pending.status !== 'pending') return refuseSettled(pending);
  const { decision, method, reason = null, assertion = null } = verdict;
  if (decision === 'approved' && person.hasPasskey && !outranksMail[method]) {
    return new Refusal('forbidden', 'You have a passkey, so approving needs it.');
  }

  const decided: Approval = {
    ...pending,
    status: decision,
    decision,
    approver: person.id,
    approverName: person.name,
    method,
    reason,
    assertion,
    decidedAt: books.now,
  };
  if (decision === 'approved') decided.signedApproval = signApproval(keyring, decided, books.now);
  else for (const mark of pending.marks) books.put(rejections, { agentId: agent.id, mark, rejectedAt: books.now });
  const assertionDigest = assertion ? digestOf(assertion) : undefined;
  recordAbout(books, decided, `approval.${decision}`, { approver: person.id, method, reason, assertionDigest });
  queueNotices(books, 'approval_receipt', decided, agent.principalIds);
  return save(books, decided);
}
