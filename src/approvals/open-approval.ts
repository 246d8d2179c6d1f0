import type { Agent } from '../accounts/store.ts';
import type { Books } from '../db/books.ts';
import { newId } from '../kernel/ids.ts';
import { markCancelled } from './cancel-approval.ts';
import { askByMail } from './notices.ts';
import { isOpen } from './status.ts';
import type { Approval, Subject } from './store.ts';
import { recordAbout, save } from './transition.ts';

export type Ask = Subject &
  Pick<
    Approval,
    | 'reference'
    | 'digest'
    | 'amountMinor'
    | 'currency'
    | 'triggers'
    | 'thresholdMinor'
    | 'expiresAt'
    | 'conversationId'
    | 'hostId'
    | 'marks'
  >;

/** Opens an approval, and cancels the reference's previous one if that is still open. */
export function openApproval(books: Books, agent: Agent, ask: Ask, previous: Approval | undefined): Approval {
  const identity = { id: newId('apr'), agentId: agent.id, correlationId: books.origin.correlationId, test: agent.test };
  const replaced =
    previous && isOpen(previous.status) ? markCancelled(books, previous, 'replaced', identity.id) : undefined;
  const { kind, reference, digest, amountMinor, currency, triggers, thresholdMinor, expiresAt } = ask;
  const facts = { kind, reference, digest, amountMinor, currency, triggers, thresholdMinor, expiresAt };
  const approval = save(books, {
    accountId: books.accountId,
    seq: recordAbout(books, identity, 'approval.requested', facts),
    status: 'pending',
    createdAt: books.now,
    previousAmountMinor: replaced?.amountMinor ?? null,
    agentName: agent.name,
    decision: null,
    approver: null,
    approverName: null,
    method: null,
    reason: null,
    decidedAt: null,
    cancelCause: null,
    replacedBy: null,
    consumedAt: null,
    consumedBy: null,
    chargedMinor: null,
    signedApproval: null,
    assertion: null,
    ...identity,
    ...ask,
  });
  askByMail(books, approval, agent.principalIds);
  return approval;
}
