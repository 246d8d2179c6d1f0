import { linesOf, type TypedForm } from '../typed-form.ts';
import { type AgentSettings, allowLists } from './agent-form.tsx';

// A browser reorders ticks and rewrites line breaks and outer spaces. What a person left alone must stay as it was.

function unlessSameLines<Value>(typed: Value, before: Value): Value {
  const linesIn = (value: Value): string => linesOf([value].flat().join('\n')).join('\n');
  return linesIn(typed) === linesIn(before) ? before : typed;
}

function unlessSameTicks(ticked: unknown[], before: unknown[]): unknown[] {
  return ticked.toSorted().join() === before.toSorted().join() ? before : ticked;
}

function readAllowList(typed: TypedForm, list: string, before: string[] | null): string[] | null {
  const lines = linesOf(typed.text(`mandate.${list}`));
  if (lines.length > 0) return unlessSameLines(lines, before);
  return typed.has(`none.${list}`) ? [] : null;
}

function readUnattendedLimit(typed: TypedForm): number | 'default' | null {
  const name = 'mandate.unattendedLimitMinor';
  const amountMinor = typed.amount(name);
  if (!typed.has('uncapped')) return amountMinor ?? 'default';
  return amountMinor === null ? null : typed.refuse(name, 'Clear this amount, or untick “Never ask” below.');
}

/** Unchecked: pass it to `typed.check`. */
export function readAgent(typed: TypedForm, before: AgentSettings): Record<keyof AgentSettings, unknown> {
  const rollingMinor = typed.amount('mandate.rollingLimit.amountMinor');
  const rollingDays = (): number | undefined => typed.whole('mandate.rollingLimit.days') ?? undefined;
  const principalIds = typed.ticked('principalIds', 'Choose at least one person for the agent to ask.');
  return {
    name: unlessSameLines(typed.text('name'), before.name),
    principalIds: unlessSameTicks(principalIds, before.principalIds),
    approvalThresholdMinor: typed.amount('approvalThresholdMinor'),
    scopes: unlessSameTicks(typed.data.getAll('scopes'), before.scopes),
    mandate: {
      purpose: unlessSameLines(typed.text('mandate.purpose') || null, before.mandate.purpose),
      perOrderLimitMinor: typed.amount('mandate.perOrderLimitMinor'),
      dailyLimitMinor: typed.amount('mandate.dailyLimitMinor'),
      rollingLimit: rollingMinor === null ? null : { amountMinor: rollingMinor, days: rollingDays() },
      unattendedLimitMinor: readUnattendedLimit(typed),
      statedPrices: typed.has('mandate.statedPrices'),
      maxPendingApprovals: typed.whole('mandate.maxPendingApprovals'),
      maxApprovalsPerHour: typed.whole('mandate.maxApprovalsPerHour'),
      ...Object.fromEntries(allowLists.map(({ list }) => [list, readAllowList(typed, list, before.mandate[list])])),
    },
  };
}
