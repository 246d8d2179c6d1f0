import type { Patch } from './build.ts';
import type { RuleName } from './checker.ts';

interface BrokenBuild {
  flaw: string;
  breaks: RuleName;
  patches: Patch[];
  /** The faults that bring the flaw out, beside the kills. */
  faults?: string[];
}

/** One for each of the checker's rules. */
export const brokenBuilds: BrokenBuild[] = [
  {
    flaw: 'answers before the commit',
    breaks: 'nothing acknowledged is lost',
    patches: [
      ['src/db/writer.js', 'await session.announce(', 'jobs.forEach((job, at) => job.resolve(results[at])); $&'],
    ],
    faults: ['the disk is full'],
  },
  {
    flaw: 'takes an approval again for another reference',
    breaks: 'no approval or reference is used twice',
    patches: [
      [
        'src/approvals/verify-approval.js',
        'const approvalId = approval.id;',
        "if (approval.decision === 'approved') return approval; $&",
      ],
      ['migrations/005-gates.js', /unique (index \w+_by_approval)/g, '$1'],
    ],
  },
  {
    flaw: 'takes a pending approval for a yes',
    breaks: 'nothing that needed a yes lacks one',
    patches: [['src/approvals/verify-approval.js', /return refuseUntilApproved\(.*/, 'return approval;']],
  },
  {
    flaw: 'lets the last order overshoot a limit',
    breaks: 'no limit is passed',
    patches: [['src/mandates/limits.js', 'amountMinor <= remainingMinor', 'remainingMinor > 0']],
  },
  {
    flaw: 'refunds a cent too much',
    breaks: 'money is conserved',
    patches: [['src/orders/refund-order.js', "type: 'refund', amountMinor", '$&: amountMinor + 1']],
  },
  {
    flaw: 'takes refused mail for sent',
    breaks: 'every pending approval was mailed',
    patches: [['src/mail/sender.js', 'await transport.send(mail, message)', '$&.catch(() => {})']],
    faults: ['SMTP refuses'],
  },
  {
    flaw: 'hashes something other than the event that it stores',
    breaks: 'the log verifies',
    patches: [['src/audit/append-events.js', 'tree.append(body', 'tree.append(event.seq === 100 ? "" : body']],
  },
];
