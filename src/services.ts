import type { Router } from '@koa/router';
import type { Logger } from 'pino';
import type { Database } from './db/database.ts';
import type { Signals } from './db/signals.ts';
import type { Worker } from './db/worker.ts';
import type { Writer } from './db/writer.ts';
import type { Exchange } from './http/envelope.ts';
import type { Route } from './http/route.ts';
import type { Config } from './kernel/config.ts';
import type { Clock } from './kernel/time.ts';
import type { Keyring } from './signing/keyring.ts';

/** What every feature is handed. */
export interface Services {
  config: Config;
  db: Database;
  writer: Writer;
  signals: Signals;
  keyring: Keyring;
  clock: Clock;
  log: Logger;
}

/** What a feature adds to the server. */
export interface Feature {
  routes?: Route[];
  /** Endpoints outside the JSON API and its OpenAPI document, such as pages. */
  router?: Router;
  workers?: Worker[];
  observe?(exchange: Exchange): void;
}
