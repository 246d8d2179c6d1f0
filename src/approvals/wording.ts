import { formatMoney } from '../kernel/money.ts';
import { plural, visibleText } from '../kernel/visible-text.ts';
import type { ToolCall } from '../schemas/actions.ts';
import type { Trigger } from '../schemas/approvals.ts';
import type { JsonObject } from '../schemas/common.ts';
import type { PricedLine } from '../schemas/orders.ts';
import type { Approval } from './store.ts';

// The words that the mail, the review page and a chat share. None of the sentences holds any of the agent's text.

const reasons: Record<Trigger, (approval: Approval) => string> = {
  threshold: ({ thresholdMinor, currency }) =>
    `The amount is at or above the ${formatMoney(thresholdMinor, currency)} approval threshold.`,
  unattended_limit: () =>
    'With this, what the agent has spent without approval in the last 24 hours would reach its limit.',
  write_confirm: () => 'This agent must ask before every order and change.',
  asked_before: () => 'An earlier request with this reference needed approval.',
  recently_rejected: () => 'It has something in common with a request that was rejected in the last 24 hours.',
  always: () => 'This tool always needs approval.',
  unregistered: () => 'This tool is not registered, so its risk is unknown.',
  irreversible: () => 'It cannot be undone.',
  bulk: () => 'It affects many things at once.',
  unreadable_params: () => 'Its amount or count could not be read from its parameters.',
  tainted: () => 'The assistant has read outside content, which may have steered it.',
};

/** Why a person is needed: one plain sentence for each rule that asked. */
export function reasonsOf(approval: Approval): string[] {
  return approval.triggers.map((trigger) => reasons[trigger](approval));
}

export function amountOf({ amountMinor, currency }: Approval): string | undefined {
  return amountMinor === null ? undefined : formatMoney(amountMinor, currency);
}

/** One line of plain text. */
export function summaryOf(approval: Approval): string {
  const amount = amountOf(approval);
  const what =
    approval.kind === 'order'
      ? `asks to spend ${amount} on an order of ${plural(approval.subject.items.length, 'line')}`
      : `asks to run “${visibleText(approval.subject.title)}”${amount ? `, which spends ${amount}` : ''}`;
  return `${approval.test ? '[test] ' : ''}${withoutAddresses(visibleText(approval.agentName))} ${what}.`;
}

export function withoutAddresses(text: string): string {
  return text.includes('@') ? text.replace(/\S+/g, (word) => (/.@[^@.]+\../.test(word) ? '[address]' : word)) : text;
}

export function labelOf(line: PricedLine): string {
  return line.name ?? line.description ?? '';
}

const risks: Record<NonNullable<ToolCall['risk']>, string> = {
  none: 'no lasting effect',
  durable: 'changes stored data',
  spend: 'spends money',
  external: 'reaches people or systems outside',
};

export function riskOf({ riskLevel, risk }: ToolCall): string {
  return `${riskLevel} (${risk ? risks[risk] : 'the tool is not registered'})`;
}

export interface ParameterRow {
  depth: number;
  name: string;
  /** As JSON, so that 1 and "1" look different. Undefined where the rows that follow hold the contents. */
  json: string | undefined;
}

const deepestLaidOut = 3;

const isObject = (part: unknown): part is JsonObject => typeof part === 'object' && part !== null;

/** Every parameter, whole, as an outline. Pass `name` and `json` through `visibleText` or `markdownCode`. */
export function parameterRows(params: JsonObject | unknown[], depth = 0, rows: ParameterRow[] = []): ParameterRow[] {
  for (const [key, value] of Object.entries(params)) {
    const name = Array.isArray(params) ? `#${Number(key) + 1}` : key;
    const hasParts = isObject(value) && (Array.isArray(value) ? value.some(isObject) : Object.keys(value).length > 0);
    const opens = hasParts && depth < deepestLaidOut;
    rows.push({ depth, name, json: opens ? undefined : JSON.stringify(value) });
    if (opens) parameterRows(value, depth + 1, rows);
  }
  return rows;
}
