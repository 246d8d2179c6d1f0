import type { Command } from 'commander';
import type { Person } from '../accounts/store.ts';
import { given } from '../db/paging.ts';
import type { AccountOptions, AccountScope } from './account-scope.ts';
import { activePeople, choose } from './choose.ts';
import { collect, collectWords, ifGiven, orNone, wholeNumber } from './typed-options.ts';

type Amounts = 'threshold' | 'perOrderLimit' | 'dailyLimit' | 'rollingLimit' | 'unattendedLimit';

export type AgentOptions = AccountOptions &
  Partial<Record<Amounts | 'purpose' | 'maxPending' | 'maxPerHour', string>> &
  Partial<Record<'principal' | 'scope' | 'merchant' | 'recipient' | 'allowedIp', string[]>> & {
    statedPrices?: boolean;
  };

export const agentOptionNames = {
  principalIds: '--principal',
  scopes: '--scope',
  'mandate.purpose': '--purpose',
  'mandate.rollingLimit.days': '--rolling-limit',
  'mandate.merchants': '--merchant',
  'mandate.recipients': '--recipient',
  'mandate.allowedIps': '--allowed-ip',
};

export function agentOptions(command: Command): Command {
  return command
    .option('--principal <person>', 'who decides, by id, email or name; repeat for several', collect)
    .option('--purpose <text>', 'what it is for, shown to it and to its principals')
    .option('--scope <scope>', 'orders, actions, write:confirm; repeat for several', collectWords)
    .optionsGroup('When it asks (each can be "none"):')
    .option('--threshold <amount>', "its own threshold; the account's applies if that is lower")
    .option('--unattended-limit <amount>', 'unapproved spend in 24 hours; "default" is ten times the threshold')
    .option('--max-pending <count>', 'requests that may wait at once (default: 20)')
    .option('--max-per-hour <count>', 'requests that it may make in an hour (default: 100)')
    .optionsGroup('Hard limits, which no approval overrides (each can be "none"):')
    .option('--per-order-limit <amount>', 'for one order')
    .option('--daily-limit <amount>', "for a day in the account's time zone")
    .option('--rolling-limit <amount/days>', 'for any run of days, such as 2000/30')
    .optionsGroup('Allow-lists (repeat for several; a new list replaces the old, and "any" lifts it):')
    .option('--merchant <name>', 'who may be paid', collect)
    .option('--recipient <name>', 'who may receive', collect)
    .option('--allowed-ip <cidr>', 'where it may call from', collectWords)
    .optionsGroup('Prices:')
    .option('--stated-prices', 'it may buy outside the catalog, and add tax and shipping')
    .option('--no-stated-prices', 'it may not (the default)')
    .optionsGroup('Options:');
}

function allowList(typed: string[] | undefined, option: string): string[] | null | undefined {
  if (!typed?.includes('any')) return typed;
  if (typed.length > 1) throw new Error(`${option}: "any" lifts the list, so it cannot stand beside other entries.`);
  return null;
}

function rollingLimit(typed: string, { amount }: AccountScope): { amountMinor: number; days: number } {
  const [, limit, days] = /^(.+)\/(\d+)d?$/.exec(typed) ?? [];
  if (!limit) throw new Error('--rolling-limit: Give an amount and a number of days, such as 2000/30.');
  return { amountMinor: amount(limit, '--rolling-limit'), days: Number(days) };
}

export function choosePrincipal(people: Person[], typed?: string): string {
  return choose(people, { noun: typed === undefined ? 'approver' : 'person', typed, option: '--principal' }).id;
}

/** What was typed, in the API's shape. Whatever was left out is `undefined`. */
export async function agentSettings(options: AgentOptions, scope: AccountScope): Promise<Record<string, unknown>> {
  const limit = (typed: string | undefined, option: string): number | null | undefined =>
    orNone(typed, (text) => scope.amount(text, option));
  const mandate = given({
    purpose: ifGiven(options.purpose, (text) => text || null),
    perOrderLimitMinor: limit(options.perOrderLimit, '--per-order-limit'),
    dailyLimitMinor: limit(options.dailyLimit, '--daily-limit'),
    rollingLimit: orNone(options.rollingLimit, (text) => rollingLimit(text, scope)),
    unattendedLimitMinor:
      options.unattendedLimit === 'default' ? 'default' : limit(options.unattendedLimit, '--unattended-limit'),
    merchants: allowList(options.merchant, '--merchant'),
    recipients: allowList(options.recipient, '--recipient'),
    allowedIps: allowList(options.allowedIp, '--allowed-ip'),
    statedPrices: options.statedPrices,
    maxPendingApprovals: orNone(options.maxPending, (text) => wholeNumber(text, '--max-pending')),
    maxApprovalsPerHour: orNone(options.maxPerHour, (text) => wholeNumber(text, '--max-per-hour')),
  });
  const people = await activePeople(scope.db, scope.account.id);
  return {
    principalIds: options.principal?.map((typed) => choosePrincipal(people, typed)),
    approvalThresholdMinor: limit(options.threshold, '--threshold'),
    scopes: options.scope,
    mandate: Object.keys(mandate).length > 0 ? mandate : undefined,
  };
}
