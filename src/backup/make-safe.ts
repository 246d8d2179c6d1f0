import { updateAgent } from '../accounts/agents.ts';
import { issueKey, revokeKey } from '../accounts/keys.ts';
import { accounts, agentsOfAccount, keyById, keys } from '../accounts/store.ts';
import { markCancelled } from '../approvals/cancel-approval.ts';
import { mailPending } from '../approvals/notices.ts';
import { isOpen, isOpenInSql } from '../approvals/status.ts';
import { type Approval, approvalById, approvals } from '../approvals/store.ts';
import { expireIfDue } from '../approvals/transition.ts';
import { headOf } from '../audit/checkpoint.ts';
import type { Books } from '../db/books.ts';
import type { Decide } from '../db/decide-batch.ts';
import { newOrigin } from '../kernel/origin.ts';
import { Refusal } from '../kernel/refusal.ts';
import type { Instant } from '../kernel/time.ts';
import { outbox } from '../mail/outbox.ts';
import { joinSubtrees } from '../proof/merkle.ts';
import type { Services } from '../services.ts';
import { endAllSessions } from '../signin/sessions.ts';
import { pauseWebhooks } from '../webhooks/endpoints.ts';

const approvalsPerCommit = 200;

export interface RestoredAccount {
  accountId: string;
  name: string;
  /** The time of the backup's last event. What happened later is lost. */
  restoredTo: Instant;
  cancelledApprovals: number;
  suspendedAgents: number;
  revokedKeys: number;
  /** The way back in. */
  adminKey: string;
}

/** Agents' keys go too: one that was rotated after the backup, because it had leaked, would otherwise work again. */
async function shutEveryoneOut(books: Books, keyIds: string[]): Promise<number> {
  await books.load(keyIds.map((id) => keyById.of(id)));
  for (const id of keyIds) await revokeKey(books, id);
  const active = (await books.all(agentsOfAccount.of(books.accountId))).filter(({ suspended }) => !suspended);
  for (const { id } of active) await updateAgent(books, id, { suspended: true }, mailPending);
  await endAllSessions(books);
  await pauseWebhooks(books);
  return active.length;
}

async function cancelOpen(books: Books, approvalIds: string[]): Promise<number> {
  const wants = approvalIds.map((id) => approvalById.of(id));
  await books.load(wants);
  const open = wants
    .map((want) => expireIfDue(books, books.loaded(want) as Approval))
    .filter(({ status }) => isOpen(status));
  for (const approval of open) markCancelled(books, approval, 'restored');
  return open.length;
}

async function makeAccountSafe({ db, writer }: Services, accountId: string, name: string): Promise<RestoredAccount> {
  const origin = newOrigin(accountId, 'cli');
  async function commit<Result>(decide: Decide<Result>): Promise<Result> {
    const result = await writer.run(origin, decide);
    if (result instanceof Refusal) throw new Error(result.detail);
    return result;
  }
  const { size, frontier, clock: restoredTo } = await headOf(db, accountId);

  // This comes first and in one commit, so that nothing can be spent if the rest is interrupted.
  const keyIds = await db.query<string[]>(db.sql(keys.name).pluck('id').where({ accountId, revokedAt: null }));
  const suspendedAgents = await commit((books) => shutEveryoneOut(books, keyIds));

  const open = await db.query<string[]>(db.sql(approvals.name).pluck('id').whereRaw(isOpenInSql).where({ accountId }));
  let cancelledApprovals = 0;
  for (let start = 0; start < open.length; start += approvalsPerCommit) {
    cancelledApprovals += await commit((books) => cancelOpen(books, open.slice(start, start + approvalsPerCommit)));
  }

  const counts = { cancelledApprovals, suspendedAgents, revokedKeys: keyIds.length };
  const { key: adminKey } = await commit((books) => {
    books.record('account.restored', { size, rootHash: joinSubtrees(frontier), restoredTo, ...counts });
    return issueKey(books, { role: 'admin', name: 'Admin key after a restore' });
  });
  return { accountId, name, restoredTo, ...counts, adminKey };
}

/** Nobody knows what was spent or revoked after a backup, so this ends all that could act. It is safe to run again. */
export async function makeSafe(services: Services): Promise<RestoredAccount[]> {
  const { db } = services;
  await db.transaction((session) => session.query(session.sql(outbox.name).where({ status: 'queued' }).delete()));
  const restored: RestoredAccount[] = [];
  for (const { id, name } of await db.rows(accounts, (query) => query.orderBy('id'))) {
    restored.push(await makeAccountSafe(services, id, name));
  }
  return restored;
}
