import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pino } from 'pino';
import { createAccount } from '../../accounts/account.ts';
import { createApp, startApp } from '../../app.ts';
import { sampleCatalog } from '../../catalog/sample-catalog.ts';
import { Countersign } from '../../client/index.ts';
import { createHttpServer, listen } from '../../http/server.ts';
import { openServices } from '../../open-services.ts';
import type { Services } from '../../services.ts';
import { readConfig } from '../config.ts';
import { accepted } from '../context.ts';

export interface Stage {
  dataDir: string;
  admin: Countersign;
  agent: Countersign;
}

async function furnish({ writer, config }: Services): Promise<Stage> {
  const url = config.publicUrl;
  const { ownerId, adminKey } = accepted(
    await createAccount(writer, {
      name: 'Field Office',
      email: 'manager@example.com',
      ownerName: 'Office manager',
      currency: 'USD',
      approvalThresholdMinor: 10_000,
      timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone ?? 'UTC',
    }),
  );
  const admin = new Countersign({ url, key: adminKey });
  await admin.catalog.put(sampleCatalog());
  await admin.wallet.credit({ amountMinor: 100_000, reference: 'opening' });
  const { key } = await admin.agents.create({
    name: 'Supplies buyer',
    principalIds: [ownerId],
    mandate: { purpose: 'Keep the survey team stocked.', dailyLimitMinor: 75_000 },
  });
  return { dataDir: config.dataDir, admin, agent: new Countersign({ url, key }) };
}

/** The real server in a temporary folder. It reads no variable, so it can never reach a real database or mailbox. */
export async function onStage(play: (stage: Stage) => Promise<void>): Promise<void> {
  const dataDir = mkdtempSync(join(tmpdir(), 'countersign-demo-'));
  const server = createHttpServer();
  try {
    const port = await listen(server, '127.0.0.1', 0);
    const config = readConfig({ PORT: String(port), COUNTERSIGN_DATA_DIR: dataDir });
    const services = await openServices(config, pino({ level: 'silent' }));
    const stop = await startApp(services, createApp(services), server);
    await furnish(services).then(play).finally(stop);
  } finally {
    server.close();
    rmSync(dataDir, { recursive: true, force: true });
  }
}
