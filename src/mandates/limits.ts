import { currentDay } from '../accounts/account.ts';
import type { Account, Agent } from '../accounts/store.ts';
import { unattendedLimitOf } from '../accounts/terms.ts';
import type { Books } from '../db/books.ts';
import type { Want } from '../db/table.ts';
import { formatMoney } from '../kernel/money.ts';
import { Refusal } from '../kernel/refusal.ts';
import { addSeconds, daySeconds, type Instant } from '../kernel/time.ts';
import type { Allowance, Limits } from '../schemas/agents.ts';
import { growth, latestTally, type Tally, tallyUpTo } from './tallies.ts';

interface Window {
  name: 'daily' | 'rolling' | 'unattended';
  limitMinor: number;
  /** The agent's totals just before the window opens. */
  start: Want<Tally>;
}

function findWindows(account: Account, agent: Agent, now: Instant): Window[] {
  const { dailyLimitMinor, rollingLimit } = agent.mandate;
  const unattendedLimitMinor = unattendedLimitOf(account, agent);
  const windows: Window[] = [];
  function add(name: Window['name'], limitMinor: number, after: Instant): void {
    windows.push({ name, limitMinor, start: tallyUpTo.of(agent.id, after) });
  }
  if (dailyLimitMinor !== null) add('daily', dailyLimitMinor, addSeconds(currentDay(account, now).start, -0.001));
  if (rollingLimit !== null) add('rolling', rollingLimit.amountMinor, addSeconds(now, -rollingLimit.days * daySeconds));
  if (unattendedLimitMinor !== null) add('unattended', unattendedLimitMinor, addSeconds(now, -daySeconds));
  return windows;
}

// An agent's requests in one batch share its row and their `now`, so the date arithmetic is done once for them all.
const knownWindows = new WeakMap<Agent, { account: Account; now: Instant; windows: Window[] }>();

function windowsOf(account: Account, agent: Agent, now: Instant): Window[] {
  let known = knownWindows.get(agent);
  if (known?.account !== account || known.now !== now) {
    known = { account, now, windows: findWindows(account, agent, now) };
    knownWindows.set(agent, known);
  }
  return known.windows;
}

export function limitWants(account: Account, agent: Agent, now: Instant): Want[] {
  return windowsOf(account, agent, now).map(({ start }) => start);
}

function allowance(limitMinor: number, spentMinor: number): Allowance {
  return { limitMinor, spentMinor, remainingMinor: Math.max(0, limitMinor - spentMinor) };
}

/** What is left of each of the agent's limits now. */
export async function limitsOf(books: Books, account: Account, agent: Agent): Promise<Limits> {
  const { perOrderLimitMinor } = agent.mandate;
  const perOrder = perOrderLimitMinor === null ? null : allowance(perOrderLimitMinor, 0);
  const limits: Limits = { perOrder, daily: null, rolling: null, unattended: null };
  const latestWant = latestTally.of(agent.id);
  await books.load([latestWant, ...limitWants(account, agent, books.now)]);
  const latest = books.loaded(latestWant);
  for (const { name, limitMinor, start } of windowsOf(account, agent, books.now)) {
    limits[name] = allowance(limitMinor, growth(name === 'unattended' ? name : 'spent', books.loaded(start), latest));
  }
  return limits;
}

const hardStops = [
  { name: 'perOrder', limit: 'per_order', words: 'per-order' },
  { name: 'daily', limit: 'daily', words: 'daily' },
  { name: 'rolling', limit: 'rolling', words: 'rolling' },
] as const;

export function hasHardLimit({ mandate }: Agent): boolean {
  return mandate.perOrderLimitMinor !== null || mandate.dailyLimitMinor !== null || mandate.rollingLimit !== null;
}

/** Reaching a limit exactly is allowed. */
export function refuseOverLimit(limits: Limits, amountMinor: number, currency: string): Refusal | undefined {
  for (const { name, limit, words } of hardStops) {
    const remainingMinor = limits[name]?.remainingMinor;
    if (remainingMinor === undefined || amountMinor <= remainingMinor) continue;
    const detail = `${formatMoney(amountMinor, currency)} is more than the ${formatMoney(remainingMinor, currency)} that the ${words} limit leaves.`;
    return new Refusal('limit_exceeded', detail, { limit, remainingMinor });
  }
}
