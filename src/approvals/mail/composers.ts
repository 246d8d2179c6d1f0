import { accountOf } from '../../accounts/store.ts';
import { signedCheckpoint } from '../../audit/checkpoint.ts';
import { Refusal } from '../../kernel/refusal.ts';
import type { Composer } from '../../mail/sender.ts';
import type { Services } from '../../services.ts';
import type { Letter } from '../../ui/letter.ts';
import { renderMail } from '../../ui/mail-layout.tsx';
import type { ApprovalMailKind } from '../notices.ts';
import { findPrincipal } from '../principal.ts';
import { reviewUrl } from '../review-link.ts';
import { statusAt } from '../status.ts';
import { type Approval, approvalById } from '../store.ts';
import { type Occasion, receiptLetter, reminderLetter, requestLetter } from './letters.ts';
import { resentKind } from './resend-link.ts';

type Write = (occasion: Occasion) => Promise<Letter | undefined> | Letter | undefined;

function whilePending(write: Write): Write {
  return (occasion) => (statusAt(occasion.approval, occasion.now) === 'pending' ? write(occasion) : undefined);
}

export function approvalMail(services: Services): Record<ApprovalMailKind | typeof resentKind, Composer> {
  const { db, clock } = services;

  function composer(write: Write): Composer {
    return async ({ accountId, personId, subjectId }) => {
      const approval = (await db.one(approvalById.of(subjectId))) as Approval;
      const principal = await findPrincipal(db, approval.agentId, personId);
      if (principal instanceof Refusal) return;
      const { person } = principal;
      const account = await accountOf(db, accountId);
      const url = reviewUrl(services, approval.id, personId);
      const letter = await write({ approval, account, person, url, now: clock.now() });
      return letter && renderMail(person, letter);
    };
  }

  const request = composer(whilePending(requestLetter));
  return {
    approval_request: request,
    [resentKind]: request,
    approval_reminder: composer(whilePending(reminderLetter)),
    approval_receipt: composer(async (occasion) =>
      receiptLetter(occasion, await signedCheckpoint(services, occasion.account.id)),
    ),
  };
}
