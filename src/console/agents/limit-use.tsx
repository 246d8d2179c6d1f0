import type { VNode } from 'preact';
import { plural } from '../../kernel/visible-text.ts';
import type { Allowance, Budget } from '../../schemas/agents.ts';
import { Money } from '../parts/values.tsx';

type Use = { label: string } & NonNullable<Allowance>;

/** The limits that spending uses up, shortest first. */
export function limitUses({ limits, mandate }: Budget): Use[] {
  const named: [string, Allowance][] = [
    ['Today', limits.daily],
    [`Last ${plural(mandate.rollingLimit?.days ?? 0, 'day')}`, limits.rolling],
    ['Unattended, last 24 hours', limits.unattended],
  ];
  return named.flatMap(([label, allowance]) => (allowance ? [{ label, ...allowance }] : []));
}

export function shareUsed({ spentMinor, limitMinor }: Use): number {
  return limitMinor === 0 ? 1 : Math.min(1, spentMinor / limitMinor);
}

export function LimitUse({ use }: { use: Use }): VNode {
  const share = shareUsed(use);
  return (
    <div class="limit">
      <div class="row apart">
        <span>{use.label}</span>
        <span class="muted">
          <Money minor={use.spentMinor} /> of <Money minor={use.limitMinor} />
        </span>
      </div>
      <svg width="100%" height="6" aria-hidden="true">
        <rect width="100%" height="6" rx="3" />
        <rect class={share >= 0.9 ? 'used nearly' : 'used'} width={`${(share * 100).toFixed(1)}%`} height="6" rx="3" />
      </svg>
    </div>
  );
}
