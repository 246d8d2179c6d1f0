import type { VNode } from 'preact';
import type { Account } from '../accounts/store.ts';
import { statusAt } from '../approvals/status.ts';
import { priceChangeOf, testWarning } from '../approvals/status-words.ts';
import type { Approval } from '../approvals/store.ts';
import { amountOf, reasonsOf } from '../approvals/wording.ts';
import type { Instant } from '../kernel/time.ts';
import type { Budget } from '../schemas/agents.ts';
import type { ApprovalStatus } from '../schemas/approvals.ts';
import { Card, Notice, Text } from '../ui/components.tsx';
import { ShortfallNotice } from './standing.tsx';
import { StatusBadge } from './status-pages.tsx';

function Heading({ approval, status }: { approval: Approval; status: ApprovalStatus }): VNode {
  const amount = amountOf(approval);
  const figure = amount && (
    <span class="figure">
      {amount} {!amount.includes(approval.currency) && <small>{approval.currency}</small>}
    </span>
  );
  return (
    <h1>
      <Text>{approval.agentName}</Text> {status === 'pending' ? 'asks' : 'asked'} to{' '}
      {approval.kind === 'order' ? 'spend ' : 'run '}
      {approval.kind === 'action' && (
        <span class="deed">
          {approval.subject.risk ? <Text>{approval.subject.title}</Text> : 'an unregistered tool'}{' '}
        </span>
      )}
      {figure}
    </h1>
  );
}

interface Props {
  approval: Approval;
  account: Account;
  budget?: Budget;
  now: Instant;
}

/** Who asks for what, and why. None of it is the agent's own text. */
export function RequestCard({ approval, account, budget, now }: Props): VNode {
  const status = statusAt(approval, now);
  const isPending = status === 'pending';
  const change = priceChangeOf(approval);
  return (
    <Card>
      <div class="row apart">
        <span class="muted small">
          <Text>{account.name}</Text>
        </span>
        <StatusBadge approval={approval} now={now} />
      </div>
      <Heading approval={approval} status={status} />
      {approval.test && <Notice>{testWarning}</Notice>}
      {change && (
        <Notice tone="warn" title="This replaces an earlier request">
          {change}
        </Notice>
      )}
      {budget && <ShortfallNotice approval={approval} budget={budget} />}
      {budget?.suspended && (
        <Notice tone="warn">This agent is paused. It can use an approval only if it is resumed in time.</Notice>
      )}
      <div class="reasons stack tight">
        <h2>{isPending ? 'Why you are asked' : 'Why a person was asked'}</h2>
        <ul>
          {reasonsOf(approval).map((reason) => (
            <li>{reason}</li>
          ))}
        </ul>
      </div>
      {isPending && (
        <a class="jump small" href="#decide">
          Go to your decision
        </a>
      )}
    </Card>
  );
}
