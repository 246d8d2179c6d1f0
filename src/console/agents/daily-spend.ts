import type { Books } from '../../db/books.ts';
import { localDate, spanOfDate } from '../../kernel/local-day.ts';
import { addSeconds, daySeconds } from '../../kernel/time.ts';
import { growthAfter, latestTally, tallyUpTo } from '../../mandates/tallies.ts';

export interface DaySpend {
  /** In the account's time zone, such as "2027-03-14". */
  date: string;
  approvedMinor: number;
  unattendedMinor: number;
}

const daysCharted = 30;

/** Oldest first, ending today. Each day is the difference of two running totals, so history adds no cost. */
export async function dailySpend(books: Books, agentId: string, timeZone: string): Promise<DaySpend[]> {
  const today = `${localDate(books.now, timeZone)}T00:00:00.000Z`;
  const days = Array.from({ length: daysCharted }, (_, daysAgo) => {
    const date = addSeconds(today, -daysAgo * daySeconds).slice(0, 10);
    return { date, eve: addSeconds(spanOfDate(date, timeZone).start, -0.001) };
  });
  await books.load([latestTally.of(agentId), ...days.map(({ eve }) => tallyUpTo.of(agentId, eve))]);

  const spend: DaySpend[] = [];
  let later = { spent: 0, unattended: 0 };
  for (const { date, eve } of days) {
    const spent = await growthAfter(books, agentId, 'spent', eve);
    const unattended = await growthAfter(books, agentId, 'unattended', eve);
    const unattendedMinor = unattended - later.unattended;
    spend.unshift({ date, approvedMinor: spent - later.spent - unattendedMinor, unattendedMinor });
    later = { spent, unattended };
  }
  return spend;
}
