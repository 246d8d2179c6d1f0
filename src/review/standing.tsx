import type { VNode } from 'preact';
import type { Approval } from '../approvals/store.ts';
import { formatMoney } from '../kernel/money.ts';
import { plural } from '../kernel/visible-text.ts';
import type { Budget } from '../schemas/agents.ts';
import { Card, type Fact, Facts, Notice } from '../ui/components.tsx';

interface Props {
  approval: Approval;
  budget: Budget;
}

/** The wallet and hard limits that this request would draw on. An action never touches the wallet. */
function potsOf({ approval, budget }: Props): [label: string, leftMinor: number][] {
  const { limits, mandate, balanceMinor } = budget;
  const pots: [string, number | null | undefined][] = [
    ['Wallet balance', approval.kind === 'order' ? balanceMinor : null],
    ['Left of the daily limit', limits.daily?.remainingMinor],
    [`Left of the limit for ${plural(mandate.rollingLimit?.days ?? 0, 'day')}`, limits.rolling?.remainingMinor],
    ['Limit for one request', limits.perOrder?.limitMinor],
  ];
  return approval.amountMinor === null ? [] : pots.filter((pot): pot is [string, number] => typeof pot[1] === 'number');
}

export function ShortfallNotice(props: Props): VNode | null {
  const { amountMinor, currency } = props.approval;
  const short = potsOf(props).find(([, leftMinor]) => leftMinor < (amountMinor ?? 0));
  if (!short) return null;
  return (
    <Notice tone="warn" title="Approval alone will not be enough">
      {`${short[0]}: ${formatMoney(short[1], currency)}. Approving adds no funds and lifts no limit.`}
    </Notice>
  );
}

export function StandingCard(props: Props): VNode | null {
  const money = (amountMinor: number): string => formatMoney(amountMinor, props.approval.currency);
  const facts = potsOf(props).map(([label, leftMinor]): Fact => [label, money(leftMinor)]);
  const { unattended } = props.budget.limits;
  if (unattended && props.approval.amountMinor !== null) {
    const spent = (
      <>
        {money(unattended.spentMinor)} <small>of {money(unattended.limitMinor)}</small>
      </>
    );
    facts.push(['Spent without approval in the last 24 hours', spent]);
  }
  if (facts.length === 0) return null;
  return (
    <div class="standing">
      <Card title="Budget" aside={<span class="muted small">Before this request</span>}>
        <Facts facts={facts} />
      </Card>
    </div>
  );
}
