import type { Context } from 'koa';
import type { VNode } from 'preact';
import { accountOf } from '../accounts/store.ts';
import { statusAt } from '../approvals/status.ts';
import { methodLabels, outcomeOf, priceChangeOf, statusLabels, testWarning } from '../approvals/status-words.ts';
import type { Approval } from '../approvals/store.ts';
import { amountOf, reasonsOf } from '../approvals/wording.ts';
import { formatMoney } from '../kernel/money.ts';
import { Refusal, refusals } from '../kernel/refusal.ts';
import { budgetOf } from '../mandates/budget.ts';
import type { ApprovalStatus } from '../schemas/approvals.ts';
import type { Services } from '../services.ts';
import { assertionOptions } from '../signin/passkeys/assertion.ts';
import { passkeyScript } from '../signin/passkeys/passkey-form.tsx';
import { consoleFrame } from '../signin/signed-in.tsx';
import { Badge, Card, type Fact, Facts, Notice, Text } from '../ui/components.tsx';
import { Button } from '../ui/controls.tsx';
import { errorsByField } from '../ui/read-form.ts';
import { sendPage } from '../ui/send-page.tsx';
import { Time, timeLeft } from '../ui/time.tsx';
import { type Attempt, DecisionCard, WithdrawForm } from './decision-forms.tsx';
import { approvalChallenge } from './passkey-approval.ts';
import type { Reviewer } from './reviewer.ts';
import { ShortfallNotice, StandingCard } from './standing.tsx';
import { reviewStyles } from './styles.ts';
import { SubjectCards } from './subject.tsx';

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

/** Beside a field, an error needs no notice too. */
function AttemptNotice({ attempt: { refusal }, status }: { attempt: Attempt; status: ApprovalStatus }): VNode | null {
  const { confirmation, reason } = errorsByField(refusal);
  if ((confirmation || reason) && (status === 'pending' || status === 'approved')) return null;
  return (
    <Notice tone="bad" title="Nothing was changed">
      {status === 'pending' ? refusal.detail : 'Your answer came after this request was settled.'}
    </Notice>
  );
}

export async function sendReview(
  ctx: Context,
  services: Services,
  reviewer: Reviewer,
  attempt?: Attempt,
): Promise<void> {
  const { approval, person, origin, signedIn } = reviewer;
  const account = await accountOf(services.db, approval.accountId);
  const zone = account.timeZone;
  const now = services.clock.now();
  const status = statusAt(approval, now);
  const isPending = status === 'pending';
  const outcome = outcomeOf(approval, status);
  const { label, tone } = statusLabels[status];
  const change = priceChangeOf(approval);
  // An old link shows what was decided, and not what the wallet holds today.
  const found = isPending
    ? await services.writer.preview(origin, (books) => budgetOf(books, approval.agentId))
    : undefined;
  const budget = found instanceof Refusal ? undefined : found;
  const passkeyOptions =
    isPending && person.hasPasskey
      ? await assertionOptions(services, approvalChallenge(services, reviewer).value, person.id)
      : undefined;

  const summary = (
    <Card>
      <div class="row apart">
        <span class="muted small">
          <Text>{account.name}</Text>
        </span>
        <Badge tone={tone}>{isPending ? `Expires in ${timeLeft(now, approval.expiresAt)}` : label}</Badge>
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
  const more: Fact[] = [
    ["Agent's purpose", budget?.mandate.purpose ? <Text>{budget.mandate.purpose}</Text> : null],
    ['Asked', <Time at={approval.createdAt} zone={zone} />],
    [approval.expiresAt > now ? 'Expires' : 'Deadline', <Time at={approval.expiresAt} zone={zone} />],
  ];
  const settled = (
    <Card>
      <Notice tone={tone} title={outcome.title}>
        {outcome.detail}
      </Notice>
      {approval.decision && <Facts facts={decisionFacts(approval, zone)} />}
      {approval.replacedBy && (
        <Button kind="primary" href={`/approvals/${approval.replacedBy}`}>
          Go to the newer request
        </Button>
      )}
      {status === 'approved' && (
        <div class="other-way">
          <WithdrawForm reviewer={reviewer} attempt={attempt} />
        </div>
      )}
    </Card>
  );
  const body = (
    <div class="review">
      {attempt && <AttemptNotice attempt={attempt} status={status} />}
      {!isPending && <div id="outcome">{settled}</div>}
      <div class="stack">
        {summary}
        <SubjectCards approval={approval} more={more} />
      </div>
      {isPending && (
        <div class="stack" id="decide">
          {budget && <StandingCard approval={approval} budget={budget} />}
          <DecisionCard reviewer={reviewer} attempt={attempt} passkeyOptions={passkeyOptions} />
        </div>
      )}
    </div>
  );
  sendPage(ctx, {
    ...(signedIn && consoleFrame),
    title: `${approval.test ? '[test] ' : ''}${isPending ? 'Review a request' : outcome.title}`,
    status: attempt && refusals[attempt.refusal.code].status,
    wide: true,
    styles: [reviewStyles],
    scripts: passkeyOptions && [passkeyScript],
    body,
  });
}
