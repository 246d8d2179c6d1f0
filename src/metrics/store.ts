import { accounts } from '../accounts/store.ts';
import { approvals } from '../approvals/store.ts';
import { given } from '../db/paging.ts';
import type { Reader } from '../db/session.ts';
import { type Instant, secondsBetween } from '../kernel/time.ts';
import { readBacklog } from '../mail/store.ts';

const approvalsSampled = 1000;

/** What the database says now, which is the same from every node. */
export interface Standing {
  pendingApprovals: number;
  /** Shortest first. */
  decisionSeconds: number[];
  mail: { waiting: number; failing: number; lagSeconds: number };
}

/** Of one account, or of all. */
export async function readStanding(reader: Reader, now: Instant, accountId?: string): Promise<Standing> {
  const [{ pending }] = await reader.query(
    reader
      .sql(approvals.name)
      .count({ pending: '*' })
      .whereRaw("status = 'pending'")
      .where('expiresAt', '>', now)
      .where(given({ accountId })),
  );
  const latest = await reader.query<{ asked: Instant; decided: Instant | null }[]>(
    reader
      .sql(approvals.name)
      .select('createdAt as asked', 'decidedAt as decided')
      .where(given({ accountId }))
      .orderBy(accountId ? 'seq' : 'id', 'desc')
      .limit(approvalsSampled),
  );
  const { oldest, ...mail } = await readBacklog(reader, now, accountId);
  return {
    pendingApprovals: pending,
    decisionSeconds: latest
      .flatMap(({ asked, decided }) => (decided ? secondsBetween(asked, decided) : []))
      .sort((a, b) => a - b),
    mail: { ...mail, lagSeconds: oldest ? secondsBetween(oldest, now) : 0 },
  };
}

export async function hasOneAccount(reader: Reader): Promise<boolean> {
  return (await reader.query(reader.sql(accounts.name).select('id').limit(2))).length === 1;
}
