import type { Books } from '../db/books.ts';
import { Table } from '../db/table.ts';
import type { Instant } from '../kernel/time.ts';

/**
 * An agent's running totals, from its creation up to and including one instant. Any window is then the difference of
 * two rows, whatever the size of the history. The sums are decimal text because they can pass 2^53.
 */
export interface Tally {
  agentId: string;
  at: Instant;
  spent: string;
  /** The part of `spent` that no person approved. */
  unattended: string;
  asks: number;
}

export const tallies = new Table<Tally>({
  name: 'tallies',
  primaryKey: ['agentId', 'at'],
  columns: { agentId: 'text', at: 'text', spent: 'text', unattended: 'text', asks: 'integer' },
  mutable: ['spent', 'unattended', 'asks'],
});

export const latestTally = tallies.lookup({ by: ['agentId'], latest: 'at' });
export const tallyUpTo = tallies.lookup({ by: ['agentId'], latest: 'at', upTo: true });

type Totals = Pick<Tally, 'spent' | 'unattended' | 'asks'>;

const nothingYet: Totals = { spent: '0', unattended: '0', asks: 0 };

/** How much one of the totals grew between two tallies. Undefined stands for the time before the first. */
export function growth(total: keyof Totals, from: Totals = nothingYet, to: Totals = nothingYet): number {
  return Number(BigInt(to[total]) - BigInt(from[total]));
}

/** Its growth after an instant that is in the past. */
export async function growthAfter(
  books: Books,
  agentId: string,
  total: keyof Totals,
  instant: Instant,
): Promise<number> {
  return growth(total, await books.one(tallyUpTo.of(agentId, instant)), await books.one(latestTally.of(agentId)));
}

export async function addToTally(
  books: Books,
  agentId: string,
  { spent = 0, unattended = 0, asks = 0 }: Partial<Record<keyof Totals, number>>,
): Promise<void> {
  const latest = (await books.one(latestTally.of(agentId))) ?? nothingYet;
  books.put(tallies, {
    agentId,
    at: books.now,
    spent: String(BigInt(latest.spent) + BigInt(spent)),
    unattended: String(BigInt(latest.unattended) + BigInt(unattended)),
    asks: latest.asks + asks,
  });
}
