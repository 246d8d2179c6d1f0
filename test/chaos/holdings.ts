import { Readable } from 'node:stream';
import { setTimeout as delay } from 'node:timers/promises';
import { pino } from 'pino';
import { readConfig } from '../../src/cli/config.ts';
import { verifyLive } from '../../src/decisions/live/verify-live.ts';
import { closeServices, openServices } from '../../src/open-services.ts';
import { verifyExport } from '../../src/proof/verify-export.ts';
import type { Caller } from './caller.ts';
import type { Holdings } from './checker.ts';
import type { AccountHistory } from './history.ts';
import type { Stage } from './stage.ts';

/** Nothing is retried by hand: mail must get through by itself, after its waits and dead nodes' claims. */
export async function waitForMail(caller: Caller, { adminKey }: AccountHistory) {
  for (let second = 0; second < 300; second++) {
    if (/^countersign_outbox_waiting 0$/m.test(await caller.ok(adminKey, 'GET', '/metrics'))) return;
    await delay(1000);
  }
}

async function liveFaults({ dataDir, cluster }: Stage, { accountId, checkpoints }: AccountHistory) {
  const config = readConfig({ COUNTERSIGN_DATA_DIR: dataDir, COUNTERSIGN_DATABASE_URL: cluster?.url });
  const services = await openServices(config, pino({ level: 'silent' }));
  return (await verifyLive(services, accountId, { since: checkpoints }).finally(() => closeServices(services))).faults;
}

export async function readHoldings(stage: Stage, caller: Caller, history: AccountHistory): Promise<Holdings> {
  const { adminKey, checkpoints } = history;
  const log: string = await caller.ok(adminKey, 'GET', '/v1/audit/export');
  const jwks = await caller.ok(adminKey, 'GET', '/.well-known/jwks.json');
  const exportFaults = await verifyExport(Readable.from([Buffer.from(log)]), { jwks, since: checkpoints }).then(
    () => [],
    (fault) => [fault.message],
  );
  return {
    orders: await caller.list(adminKey, '/v1/orders'),
    approvals: await caller.list(adminKey, '/v1/decisions'),
    ledger: await caller.list(adminKey, '/v1/wallet/entries'),
    balanceMinor: (await caller.ok(adminKey, 'GET', '/v1/wallet')).balanceMinor,
    actionIds: new Set(Array.from(log.matchAll(/"actionId":"(\w+)"/g), ([, id]) => id)),
    mailed: stage.mailbox.links,
    logFaults: [...exportFaults, ...(await liveFaults(stage, history))],
  };
}
