import type { RequestListener, Server } from 'node:http';
import Koa from 'koa';
import { agentRoutes } from './accounts/agent-routes.ts';
import { createAuthenticator } from './accounts/authentication.ts';
import { accountRoutes } from './accounts/routes.ts';
import { hostRoutes } from './actions/host-routes.ts';
import { actionRoutes } from './actions/routes.ts';
import { expirySweep } from './approvals/expiry-sweep.ts';
import { approvalMail } from './approvals/mail/composers.ts';
import { mailPending } from './approvals/notices.ts';
import { approvalRoutes } from './approvals/routes.ts';
import { auditFeature } from './audit/feature.ts';
import { catalogRoutes } from './catalog/routes.ts';
import { consoleFeature } from './console/feature.ts';
import { keepRunning, type Worker } from './db/worker.ts';
import { decisionsFeature } from './decisions/feature.ts';
import { deploymentFeature } from './deployment/feature.ts';
import { apiRouters } from './http/api-router.ts';
import { createDoor } from './http/door.ts';
import { envelope } from './http/envelope.ts';
import { sendProblem } from './http/problem.ts';
import type { Route } from './http/route.ts';
import { drain, limitPipelining } from './http/server.ts';
import { serviceRoutes } from './http/service-routes.ts';
import { Refusal } from './kernel/refusal.ts';
import { mailFeature } from './mail/feature.ts';
import { budgetRoutes } from './mandates/routes.ts';
import { mcpFeature } from './mcp/feature.ts';
import { metricsFeature } from './metrics/feature.ts';
import { closeServices } from './open-services.ts';
import { orderRoutes } from './orders/routes.ts';
import { reviewFeature } from './review/feature.ts';
import type { Feature, Services } from './services.ts';
import { signInMail } from './signin/composers.ts';
import { signInFeature } from './signin/feature.ts';
import { walletRoutes } from './wallet/routes.ts';
import { webhooksFeature } from './webhooks/feature.ts';

export interface App {
  handle: RequestListener;
  routes: Route[];
  workers: Worker[];
}

export function createApp(services: Services): App {
  const { config, db, log } = services;
  const door = createDoor(createAuthenticator(db), config.rateLimit);

  const features: Feature[] = [
    { routes: orderRoutes(services) },
    { routes: actionRoutes(services) },
    { routes: hostRoutes(services) },
    { routes: approvalRoutes(services), workers: [expirySweep(services)] },
    { routes: budgetRoutes(services) },
    { routes: accountRoutes(services) },
    { routes: agentRoutes(services, mailPending) },
    { routes: catalogRoutes(services) },
    { routes: walletRoutes(services) },
    decisionsFeature(services),
    auditFeature(services),
    mailFeature(services, { ...approvalMail(services), ...signInMail(services) }),
    webhooksFeature(services),
    mcpFeature(services, door),
    reviewFeature(services),
    signInFeature(services),
    consoleFeature(services),
    metricsFeature(services, door),
    deploymentFeature(services),
  ];
  const routes = features.flatMap((feature) => feature.routes ?? []);
  routes.push(...serviceRoutes([...routes], config.publicUrl, () => db.query(db.sql('deployment').select('id'))));

  const observers = features.flatMap((feature) => feature.observe ?? []);
  const koa = new Koa().use(envelope(config, log, observers));
  const otherRouters = features.flatMap((feature) => feature.router ?? []);
  for (const router of [...apiRouters(routes, door), ...otherRouters]) koa.use(router.routes());
  koa.use((ctx) =>
    sendProblem(ctx, new Refusal('not_found', `There is no such ${ctx.method} route. See /openapi.json.`)),
  );
  // What is left for Koa to report is a stream that broke after its reply began, most often a caller that left.
  koa.on('error', (error: NodeJS.ErrnoException) => {
    log[/^(ERR_STREAM_PREMATURE_CLOSE|ECONNRESET|EPIPE|HPE_)/.test(error.code ?? '') ? 'debug' : 'error'](
      { cause: String(error) },
      'a reply was cut short',
    );
  });
  return { handle: koa.callback(), routes, workers: features.flatMap((feature) => feature.workers ?? []) };
}

/** Serves the app and runs the given workers. The function that it returns drains and closes everything. */
export async function startApp(
  services: Services,
  app: App,
  server: Server,
  workers = app.workers,
): Promise<() => Promise<void>> {
  const { db, signals, log } = services;
  server.on('request', limitPipelining(app.handle));
  const stopListening = await db.engine.listen(signals);
  const running = workers.map((worker) => keepRunning(worker, signals, log));
  return async () => {
    signals.close();
    await Promise.all([drain(server), ...running, stopListening()]);
    for (const worker of app.workers) await worker.close?.();
    await closeServices(services);
  };
}
