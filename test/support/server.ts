import { pino } from 'pino';
import { createApp, startApp } from '../../src/app.ts';
import { readConfig } from '../../src/cli/config.ts';
import { createHttpServer, listen } from '../../src/http/server.ts';
import { openServices } from '../../src/open-services.ts';
import { apiClient } from './api.ts';
import { emptyDeployment } from './database.ts';
import { checkAgainstOpenApi } from './openapi-check.ts';
import { startSmtp } from './smtp.ts';

export function manualClock(start = new Date().toISOString()) {
  let time = Date.parse(start);
  return {
    now: () => new Date(time).toISOString(),
    set(instant: string) {
      time = Date.parse(instant);
    },
    advance(seconds: number) {
      time += Math.round(seconds * 1000);
    },
  };
}

interface Options {
  /** Variables to add or override. Pass another server's `deployment` to start a second node beside it. */
  env?: Record<string, string>;
  deployment?: Record<string, string>;
  clock?: ReturnType<typeof manualClock>;
  /** Run the workers in the background, as the real server does, instead of through `work()`. */
  workers?: boolean;
}

/** The real app over real HTTP and SMTP, with a clock that only the test moves. */
export async function startServer(t, options: Options = {}) {
  const deployment = options.deployment ?? (await emptyDeployment(t));
  const clock = options.clock ?? manualClock();
  const smtp = await startSmtp();
  t.teardown(smtp.close);
  const server = createHttpServer();
  const url = `http://localhost:${await listen(server, '127.0.0.1', 0)}`;
  t.teardown(() => server.close());
  const env = {
    ...deployment,
    COUNTERSIGN_PUBLIC_URL: url,
    COUNTERSIGN_SMTP_URL: smtp.url,
    COUNTERSIGN_RATE_LIMIT: '100000',
    ...options.env,
  };

  const logLines: string[] = [];
  function keepLine(line: string) {
    logLines.push(line);
    if (JSON.parse(line).level >= 50) t.comment(line);
  }
  const services = await openServices(readConfig(env), pino({}, { write: keepLine }), clock);
  const app = createApp(services);
  const stopApp = await startApp(services, app, server, options.workers ? app.workers : []);
  let stopping;
  const stop = () => (stopping ??= stopApp());
  t.teardown(stop);
  const check = checkAgainstOpenApi(app.routes);

  return {
    url,
    env,
    deployment,
    clock,
    smtp,
    logLines,
    services,
    app,
    stop,
    api: (key?: string) => apiClient(url, key, check),
    /** Runs every worker (mail, expiry, …) until none has anything left to do. */
    async work() {
      for (const worker of app.workers) while (await worker.runOnce());
    },
  };
}
