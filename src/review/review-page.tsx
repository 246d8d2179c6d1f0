import type { Context } from 'koa';
import type { VNode } from 'preact';
import { accountOf } from '../accounts/store.ts';
import { statusAt } from '../approvals/status.ts';
import { outcomeOf } from '../approvals/status-words.ts';
import { Refusal, refusals } from '../kernel/refusal.ts';
import { budgetOf } from '../mandates/budget.ts';
import type { Budget } from '../schemas/agents.ts';
import type { ApprovalStatus } from '../schemas/approvals.ts';
import type { Services } from '../services.ts';
import { assertionOptions } from '../signin/passkeys/assertion.ts';
import { passkeyScript } from '../signin/passkeys/passkey-form.tsx';
import { consoleFrame } from '../signin/signed-in.tsx';
import { type Fact, Notice, Text } from '../ui/components.tsx';
import { errorsByField } from '../ui/read-form.ts';
import { sendPage } from '../ui/send-page.tsx';
import { Time } from '../ui/time.tsx';
import { type Attempt, DecisionCard } from './decision-forms.tsx';
import { OutcomeCard } from './outcome-card.tsx';
import { approvalChallenge } from './passkey-approval.ts';
import { RequestCard } from './request-card.tsx';
import type { Reviewer } from './reviewer.ts';
import { StandingCard } from './standing.tsx';
import { reviewStyles } from './styles.ts';
import { SubjectCards } from './subject.tsx';

/** An error that is shown beside its field needs no notice too. */
function AttemptNotice({ attempt, status }: { attempt: Attempt; status: ApprovalStatus }): VNode | null {
  const { refusal } = attempt;
  const { confirmation, reason } = errorsByField(refusal);
  const isBesideField = status === 'pending' ? confirmation || reason : status === 'approved' && confirmation;
  if (isBesideField) return null;
  return (
    <Notice tone="bad" title="Nothing was changed">
      {status === 'pending' ? refusal.detail : 'Your answer came after this request was settled.'}
    </Notice>
  );
}

interface Choice {
  budget?: Budget;
  passkeyOptions?: object;
}

/** Read only while a request waits, so that an old link never shows what the wallet holds today. */
async function readChoice(services: Services, reviewer: Reviewer): Promise<Choice> {
  const { approval, person, origin } = reviewer;
  const budget = await services.writer.preview(origin, (books) => budgetOf(books, approval.agentId));
  const challenge = approvalChallenge(services, reviewer).value;
  return {
    budget: budget instanceof Refusal ? undefined : budget,
    passkeyOptions: person.hasPasskey ? await assertionOptions(services, challenge, person.id) : undefined,
  };
}

export async function sendReview(
  ctx: Context,
  services: Services,
  reviewer: Reviewer,
  attempt?: Attempt,
): Promise<void> {
  const { approval, signedIn } = reviewer;
  const account = await accountOf(services.db, approval.accountId);
  const zone = account.timeZone;
  const now = services.clock.now();
  const status = statusAt(approval, now);
  const isPending = status === 'pending';
  const { budget, passkeyOptions } = isPending ? await readChoice(services, reviewer) : {};

  const more: Fact[] = [
    ['Mandate', budget?.mandate.purpose ? <Text>{budget.mandate.purpose}</Text> : null],
    ['Asked', <Time at={approval.createdAt} zone={zone} />],
    [isPending ? 'Expires' : 'Deadline', <Time at={approval.expiresAt} zone={zone} />],
  ];
  const body = (
    <div class="review">
      {attempt && <AttemptNotice attempt={attempt} status={status} />}
      {!isPending && <OutcomeCard reviewer={reviewer} status={status} zone={zone} attempt={attempt} />}
      <div class="stack">
        <RequestCard approval={approval} account={account} budget={budget} now={now} />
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
    title: `${approval.test ? '[test] ' : ''}${isPending ? 'Review a request' : outcomeOf(approval, status).title}`,
    status: attempt && refusals[attempt.refusal.code].status,
    wide: true,
    styles: [reviewStyles],
    scripts: passkeyOptions && [passkeyScript],
    body,
  });
}
