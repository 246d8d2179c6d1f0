import { setTimeout as delay } from 'node:timers/promises';
import { Database } from '../../src/db/database.ts';
import { sqliteFile } from '../../src/db/open.ts';
import { openPostgres } from '../../src/db/postgres.ts';
import { openSqlite } from '../../src/db/sqlite.ts';
import { isBeforeCommit, isCommitted } from '../support/postgres-proxy.ts';
import type { Caller } from './caller.ts';
import { limitFileSize } from './processes.ts';
import type { Random } from './random.ts';
import type { Stage } from './stage.ts';

export function holdingLock<Result>({ cluster, dataDir }: Stage, meanwhile: () => Promise<Result>) {
  const db = new Database(cluster ? openPostgres(cluster.url) : openSqlite(sqliteFile(dataDir)));
  const holding = db.transaction(async (session) => {
    await session.query(session.sql('log_heads').orderBy('accountId').forUpdate());
    return meanwhile();
  });
  return holding.finally(() => db.close());
}

/** Each one breaks something, and has mended it when it resolves. */
export function faultsOf(stage: Stage, caller: Caller, random: Random): Record<string, () => Promise<unknown>> {
  const { mailbox, cluster, proxy, nodes } = stage;

  async function setFor<Target>(target: Target, field: keyof Target, value: unknown, ms = random.between(1000, 3000)) {
    const before = target[field];
    target[field] = value as any;
    await delay(ms);
    target[field] = before;
  }

  async function limitNodes(bytes: string) {
    // A node may be killed at any moment, and its successor has no limit.
    const limits = await Promise.allSettled(
      nodes.flatMap(({ child }) => (child ? limitFileSize(child.pid, bytes) : [])),
    );
    if (bytes !== 'unlimited' && !limits.some(({ status }) => status === 'fulfilled'))
      throw new Error('No node was limited');
  }

  const common = {
    'callers hang up': () => setFor(caller, 'isHangingUp', true),
    'SMTP stalls': () => setFor(mailbox, 'fault', 'stall'),
    'SMTP refuses': () => setFor(mailbox, 'fault', 'refuse'),
    // Sometimes for longer than a writer will wait.
    'another process holds the lock': () => holdingLock(stage, () => delay(random.pick([1000, 2000, 6000]))),
    'the signing key rotates': () => stage.command('signing-key', 'rotate'),
  };
  if (!cluster) {
    return {
      ...common,
      async 'the disk is full'() {
        await limitNodes('1');
        await delay(random.between(1000, 3000));
        await limitNodes('unlimited');
      },
    };
  }
  return {
    ...common,
    async 'the disk is full'() {
      await cluster.failWrites();
      await delay(2000);
    },
    async 'PostgreSQL crashes and restarts'() {
      await cluster.crash();
      await delay(random.between(0, 1500));
      await cluster.start();
    },
    'connections drop before the commit': () =>
      setFor(proxy, 'cutsAt', (answer) => isBeforeCommit(answer) && random.chance(0.05)),
    'connections drop after the commit': () =>
      setFor(proxy, 'cutsAt', (answer) => isCommitted(answer) && random.chance(0.3)),
    'the network to PostgreSQL hangs': () => setFor(proxy, 'state', 'hung', 1000),
  };
}
