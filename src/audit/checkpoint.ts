import { type LogHead, logHeadOf } from '../db/log-head.ts';
import type { Reader } from '../db/session.ts';
import { later } from '../kernel/time.ts';
import { joinSubtrees } from '../proof/merkle.ts';
import type { Services } from '../services.ts';

/** Every account has one, from the commit that made it. */
export async function headOf(reader: Reader, accountId: string): Promise<LogHead> {
  return (await reader.one(logHeadOf.of(accountId))) as LogHead;
}

export function signHead({ keyring, clock }: Services, head: LogHead): string {
  const { accountId, size } = head;
  return keyring.sign(
    'checkpoint',
    { accountId, size, rootHash: joinSubtrees(head.frontier) },
    later(clock.now(), head.clock),
  );
}

/** Commits to every event that the account has recorded so far. */
export async function signedCheckpoint(services: Services, accountId: string): Promise<string> {
  return signHead(services, await headOf(services.db, accountId));
}
