import type { VNode } from 'preact';
import { methodLabels, outcomeOf, statusLabels } from '../approvals/status-words.ts';
import type { Approval } from '../approvals/store.ts';
import { formatMoney } from '../kernel/money.ts';
import type { ApprovalStatus } from '../schemas/approvals.ts';
import { Card, type Fact, Facts, Notice, Text } from '../ui/components.tsx';
import { Time } from '../ui/time.tsx';
import { type Attempt, WithdrawForm } from './decision-forms.tsx';
import type { Reviewer } from './reviewer.ts';
import { NewerRequest } from './status-pages.tsx';

function decisionFacts(approval: Approval, zone: string): Fact[] {
  const { decision, approverName, decidedAt, method, reason, consumedAt, chargedMinor, currency } = approval;
  return [
    [decision === 'approved' ? 'Approved by' : 'Rejected by', approverName && <Text>{approverName}</Text>],
    ['When', decidedAt && <Time at={decidedAt} zone={zone} />],
    ['How', method && methodLabels[method]],
    ['Reason', reason && <Text>{reason}</Text>],
    ['Used', consumedAt && <Time at={consumedAt} zone={zone} />],
    ['Charged', chargedMinor !== null && formatMoney(chargedMinor, currency)],
  ];
}

interface Props {
  reviewer: Reviewer;
  status: ApprovalStatus;
  zone: string;
  attempt?: Attempt;
}

export function OutcomeCard({ reviewer, status, zone, attempt }: Props): VNode {
  const { approval } = reviewer;
  const { title, detail } = outcomeOf(approval, status);
  return (
    <div id="outcome">
      <Card>
        <Notice tone={statusLabels[status].tone} title={title}>
          {detail}
        </Notice>
        {approval.decision && <Facts facts={decisionFacts(approval, zone)} />}
        <NewerRequest approval={approval} />
        {status === 'approved' && <WithdrawForm reviewer={reviewer} attempt={attempt} />}
      </Card>
    </div>
  );
}
