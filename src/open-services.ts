import { chmodSync, mkdirSync } from 'node:fs';
import type { Logger } from 'pino';
import { admission } from './accounts/authentication.ts';
import { appendEvents } from './audit/append-events.ts';
import { openDatabase } from './db/open.ts';
import { Signals } from './db/signals.ts';
import { Writer } from './db/writer.ts';
import { openKeyring } from './deployment/open-keyring.ts';
import type { Config } from './kernel/config.ts';
import { type Clock, neverBackwards, systemClock } from './kernel/time.ts';
import type { Services } from './services.ts';

/** All that a command needs. The server adds HTTP and workers on top, in `app.ts`. */
export async function openServices(config: Config, log: Logger, wallClock: Clock = systemClock): Promise<Services> {
  mkdirSync(config.dataDir, { recursive: true });
  chmodSync(config.dataDir, 0o700);
  const db = await openDatabase(config);
  try {
    const keyring = await openKeyring(db, config.keysFile);
    const clock = neverBackwards(wallClock);
    const signals = new Signals();
    const writer = new Writer({ db, clock, signals, admission, appendEvents });
    return { config, db, writer, signals, keyring, clock, log };
  } catch (error) {
    await db.close();
    throw error;
  }
}

export async function closeServices({ signals, writer, db }: Services): Promise<void> {
  signals.close();
  await writer.idle();
  await db.close();
}
