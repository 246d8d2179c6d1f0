import { formatMoney } from '../kernel/money.ts';
import { plural, visibleText } from '../kernel/visible-text.ts';
import type { AgentView } from '../schemas/agents.ts';

const either = new Intl.ListFormat('en-GB', { type: 'disjunction' });
const entriesNamed = 8;

export function oneOf(entries: string[]): string {
  const named = entries.slice(0, entriesNamed).map(visibleText);
  const others = entries.length - named.length;
  return either.format(others > 0 ? [...named, plural(others, 'other')] : named);
}

function scopeWords({ scopes }: AgentView): string {
  const [orders, actions] = [scopes.includes('orders'), scopes.includes('actions')];
  if (orders && actions) return 'It may place orders and call tools.';
  if (orders) return 'It may place orders, but not call tools.';
  return actions ? 'It may call tools, but not place orders.' : 'It may neither place orders nor call tools.';
}

function allowListWords(list: string[] | null, onlyThese: string, nothing: string): string | false {
  return list !== null && (list.length > 0 ? `${onlyThese} ${oneOf(list)}.` : nothing);
}

export interface MandateWords {
  may: string[];
  asks: string[];
  never: string[];
}

/** The whole mandate, as sentences. */
export function mandateWords(agent: AgentView, currency: string): MandateWords {
  const { mandate, thresholdMinor } = agent;
  const { perOrderLimitMinor, dailyLimitMinor, rollingLimit, unattendedLimitMinor } = mandate;
  const money = (amountMinor: number): string => formatMoney(amountMinor, currency);
  const said = (...sentences: (string | false)[]): string[] => sentences.filter((sentence) => sentence !== false);
  const asksAlways = agent.scopes.includes('write:confirm');
  return {
    may: said(
      scopeWords(agent),
      mandate.statedPrices
        ? 'It may buy things outside the catalog, at prices that it states itself.'
        : 'It buys from the catalog only, at catalog prices.',
      allowListWords(mandate.merchants, 'It pays only', 'No merchant is allowed.'),
      allowListWords(mandate.recipients, 'It sends things only to', 'No recipient is allowed.'),
      allowListWords(mandate.allowedIps, 'It calls only from', 'No network address is allowed.'),
      agent.test && 'It is a test agent, so it never touches the wallet.',
    ),
    asks: said(
      asksAlways ? 'Before every order and every change.' : `Before spending ${money(thresholdMinor)} or more at once.`,
      !asksAlways &&
        unattendedLimitMinor !== null &&
        `Before its unattended spend in 24 hours reaches ${money(unattendedLimitMinor)}.`,
      !asksAlways && agent.scopes.includes('actions') && 'Before calling a tool that is risky or not registered.',
    ),
    never: said(
      perOrderLimitMinor !== null && `${money(perOrderLimitMinor)} in one order.`,
      dailyLimitMinor !== null && `${money(dailyLimitMinor)} in a day.`,
      rollingLimit !== null && `${money(rollingLimit.amountMinor)} in any ${plural(rollingLimit.days, 'day')}.`,
      mandate.maxPendingApprovals !== null && `${plural(mandate.maxPendingApprovals, 'request')} waiting at once.`,
      mandate.maxApprovalsPerHour !== null && `${plural(mandate.maxApprovalsPerHour, 'request')} in an hour.`,
    ),
  };
}
