import type { Worker } from '../db/worker.ts';
import { newOrigin } from '../kernel/origin.ts';
import type { Services } from '../services.ts';
import { isOpenInSql } from './status.ts';
import { type Approval, approvalById, approvals } from './store.ts';
import { expireIfDue } from './transition.ts';

const approvalsPerRound = 200;

/** Gives each expiry its event. Two nodes may sweep at once: the second finds the work done, under the lock. */
export function expirySweep({ db, writer, clock }: Services): Worker {
  return {
    name: 'expiry',
    idleMs: 1000,
    async runOnce() {
      const due = await db.query<{ id: string; account: string }[]>(
        db
          .sql(approvals.name)
          .select('id', 'accountId as account')
          .whereRaw(isOpenInSql)
          .where('expiresAt', '<=', clock.now())
          .orderBy('expiresAt')
          .limit(approvalsPerRound),
      );
      await Promise.all(
        due.map(({ id, account }) => {
          const want = approvalById.of(id);
          return writer.run(
            newOrigin(account, 'system'),
            (books) => expireIfDue(books, books.loaded(want) as Approval),
            { wants: [want] },
          );
        }),
      );
      return due.length === approvalsPerRound;
    },
  };
}
