import { type Agent, agentById } from '../../accounts/store.ts';
import type { Books } from '../../db/books.ts';
import { notFound, Refusal } from '../../kernel/refusal.ts';
import { addSeconds } from '../../kernel/time.ts';
import { mailAbout, queueMail } from '../../mail/outbox.ts';
import { refuseSettled } from '../refusals.ts';
import { statusAt } from '../status.ts';
import { approvalById } from '../store.ts';

export const resentKind = 'approval_link';

// The agent knows the page with this button, so the limit is counted in the database and holds across nodes.
const mostResends = 3;
const gapSeconds = 60;

/** Mails each principal their own link again, at the address on file. */
export async function resendLink(books: Books, approvalId: string): Promise<Refusal | undefined> {
  const approval = await books.own(approvalById.of(approvalId));
  if (!approval) return notFound('approval');
  const status = statusAt(approval, books.now);
  if (status !== 'pending') return refuseSettled({ ...approval, status });
  if (approval.hostId) return new Refusal('forbidden', 'This request is decided in the chat where it was made.');

  const resent = (await books.all(mailAbout.of(approvalId))).filter(({ kind }) => kind === resentKind);
  const times = new Set(resent.map(({ createdAt }) => createdAt));
  if (times.size >= mostResends) {
    return new Refusal('rate_limited', 'It has been sent as often as it can be. Check your spam folder, or sign in.');
  }
  if ([...times].some((time) => time > addSeconds(books.now, -gapSeconds))) {
    return new Refusal(
      'rate_limited',
      'It was sent less than a minute ago. Check your spam folder before asking again.',
    );
  }
  const { principalIds } = (await books.one(agentById.of(approval.agentId))) as Agent;
  if (principalIds.length === 0) return new Refusal('no_principal', 'The agent has no principal to send it to.');
  for (const personId of principalIds) queueMail(books, { kind: resentKind, personId, subjectId: approvalId });
}
