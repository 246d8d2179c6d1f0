import type { ToolCall, ToolSettings } from '../schemas/actions.ts';
import type { Trigger } from '../schemas/approvals.ts';

type Call = Pick<ToolCall, 'tool' | 'params' | 'toolKey'>;

export interface Assessment {
  call: ToolCall;
  amountMinor: number | null;
  triggers: Trigger[];
}

/** RFC 6901, through the call's own members only, so that `/length` or `/constructor` finds nothing. */
function valueAt(params: unknown, pointer: string): unknown {
  return pointer
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'))
    .reduce((value, step) => {
      const has =
        typeof value === 'object' && value !== null && Object.prototype.propertyIsEnumerable.call(value, step);
      return has ? value[step as keyof object] : undefined;
    }, params);
}

function asCount(value: unknown): number | null {
  return Number.isSafeInteger(value) && (value as number) >= 0 ? (value as number) : null;
}

/** What taint changes in how a call is shown. It also applies to approvals that are already open. */
export function withTaint(call: ToolCall): ToolCall {
  return { ...call, plainYesAccepted: false, riskLevel: call.riskLevel === 'high' ? 'high' : 'medium' };
}

function assessUnregistered({ tool, params, toolKey }: Call): Assessment {
  const unknown = { effect: null, risk: null, reversible: false, affectedCount: null, plainYesAccepted: false };
  return {
    call: { tool, title: tool, toolKey, params, ...unknown, riskLevel: 'high' },
    amountMinor: null,
    triggers: ['unregistered'],
  };
}

function assessRegistered({ tool, params, toolKey }: Call, settings: ToolSettings): Assessment {
  const { title, effect, risk, amountPath, countPath } = settings;
  const amountMinor = amountPath === null ? null : asCount(valueAt(params, amountPath));
  const counted = countPath === null ? null : valueAt(params, countPath);
  const affectedCount = Array.isArray(counted) ? counted.length : asCount(counted);
  const isUnreadable = (amountPath !== null && amountMinor === null) || (countPath !== null && affectedCount === null);
  const isBulk = affectedCount !== null && affectedCount >= settings.bulkFrom;
  // A count that cannot be read may mean everything.
  const mayBeBulk = isBulk || (countPath !== null && affectedCount === null);
  const reversible = settings.reversible && !(mayBeBulk && effect === 'delete');
  const spends = amountPath !== null;

  const triggers: Trigger[] = [];
  if (settings.alwaysAsk) triggers.push('always');
  if (!reversible) triggers.push('irreversible');
  if (isBulk) triggers.push('bulk');
  if (isUnreadable) triggers.push('unreadable_params');
  const riskIfReversible = spends || isBulk || risk === 'external' ? 'medium' : 'low';
  const riskLevel = reversible ? riskIfReversible : 'high';
  const plainYesAccepted = settings.plainYes && !spends;
  return {
    call: { tool, title, toolKey, params, effect, risk, reversible, affectedCount, plainYesAccepted, riskLevel },
    amountMinor,
    triggers,
  };
}

/** How risky a call is. Only the owner's registry and the parameters count, never the agent's word. */
export function assessCall(request: Call, settings: ToolSettings | undefined, isTainted: boolean): Assessment {
  const assessment = settings ? assessRegistered(request, settings) : assessUnregistered(request);
  return isTainted
    ? { ...assessment, call: withTaint(assessment.call), triggers: [...assessment.triggers, 'tainted'] }
    : assessment;
}
