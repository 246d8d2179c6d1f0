import type { Account, Person } from '../../accounts/store.ts';
import type { Instant } from '../../kernel/time.ts';
import { inert, type Letter, quoted } from '../../ui/letter.ts';
import { formatTime, timeLeft } from '../../ui/time.tsx';
import { statusAt } from '../status.ts';
import { methodLabels, outcomeOf, priceChangeOf, testWarning } from '../status-words.ts';
import type { Approval } from '../store.ts';
import { amountOf, reasonsOf } from '../wording.ts';
import { requestSections } from './sections.ts';

export interface Occasion {
  approval: Approval;
  account: Account;
  person: Person;
  url: string;
  now: Instant;
}

/** Only the owner's words and our own. An unregistered tool's title is the agent's, so it is left out. */
function wishOf(approval: Approval): string {
  const amount = amountOf(approval);
  if (approval.kind === 'order') return `spend ${amount}`;
  const { risk, title } = approval.subject;
  return `run ${risk ? quoted(title, 80) : 'an unregistered tool'}${amount ? ` for ${amount}` : ''}`;
}

function frame({ approval, account }: Occasion, subject: string): Pick<Letter, 'subject' | 'banner' | 'footer'> {
  return {
    subject: `${approval.test ? '[test] ' : ''}${subject}`,
    banner: approval.test ? testWarning : undefined,
    footer: `You get this mail because you approve for this agent at ${inert(account.name)}. Its link is yours alone: do not forward it or give it to an agent.`,
  };
}

export function requestLetter(occasion: Occasion, opening = 'Approval needed'): Letter {
  const { approval, account, person, url } = occasion;
  const agent = inert(approval.agentName, 60);
  const isOrder = approval.kind === 'order';
  const change = priceChangeOf(approval);
  const reasons = reasonsOf(approval);
  return {
    ...frame(occasion, `${opening}: ${agent} asks to ${wishOf(approval)}`),
    heading: `${agent} asks to ${isOrder ? 'spend' : wishOf(approval)}`,
    figure: isOrder ? amountOf(approval) : undefined,
    paragraphs: [
      ...(change ? [`This replaces an earlier request. ${change}`] : []),
      reasons.length > 1 ? reasons : reasons.join(''),
      `Nothing happens unless you approve${person.hasPasskey ? ' with your passkey' : ''}. Opening the link decides nothing.`,
    ],
    button: { label: 'Review and decide', url },
    sections: requestSections(approval, [['Expires', formatTime(approval.expiresAt, account.timeZone)]]),
  };
}

export function reminderLetter(occasion: Occasion): Letter {
  const letter = requestLetter(occasion, 'Reminder');
  const left = timeLeft(occasion.now, occasion.approval.expiresAt);
  return { ...letter, paragraphs: [`This is still waiting, and expires in ${left}.`, ...letter.paragraphs] };
}

export function receiptLetter(occasion: Occasion, checkpoint: string): Letter {
  const { approval, account, person, url, now } = occasion;
  const { decision, method, reason, decidedAt } = approval;
  const status = statusAt(approval, now);
  const request = `${inert(approval.agentName, 60)}'s request to ${wishOf(approval)}`;
  const isOwn = approval.approver === person.id;
  const decider = inert(approval.approverName ?? '', 60);
  const paragraphs = [outcomeOf(approval, status).detail];
  if (isOwn)
    paragraphs.push('If this was not you, tell an owner of the account at once, so that they can pause the agent.');
  return {
    ...frame(occasion, `${decision === 'approved' ? 'Approved' : 'Rejected'}: ${request}`),
    heading: `${isOwn ? 'You' : decider} ${decision} ${request}`,
    paragraphs,
    button: status === 'approved' ? { label: 'View or withdraw', url } : undefined,
    sections: [
      ...requestSections(approval, [
        ['Decided', decidedAt && formatTime(decidedAt, account.timeZone)],
        ['Method', method && methodLabels[method]],
        ['Reason', reason && quoted(reason)],
        ['Record', approval.id],
      ]),
      {
        title: 'Audit checkpoint',
        text: 'Keep this mail. With the signed checkpoint below, an auditor can tell if the log up to this decision is ever rewritten.',
        code: checkpoint,
      },
    ],
  };
}
