import type { Books } from '../db/books.ts';
import { addSeconds, daySeconds } from '../kernel/time.ts';
import { latestRejection, rejectionOfMark } from './store.ts';

/** Whether, in the last 24 hours, a person rejected a request of this agent that left one of these marks. */
export async function wasRecentlyRejected(books: Books, agentId: string, marks: () => string[]): Promise<boolean> {
  const latest = await books.one(latestRejection.of(agentId));
  if (!latest) return false;
  const since = addSeconds(books.now, -daySeconds);
  if (latest.rejectedAt <= since) return false;
  const wants = marks().map((mark) => rejectionOfMark.of(agentId, mark));
  await books.load(wants);
  return wants.some((want) => (books.loaded(want)?.rejectedAt ?? since) > since);
}
