import { Router, type RouterMiddleware } from '@koa/router';
import type { Feature, Services } from '../services.ts';

/** The pages load with their first visit, so a server that only agents call never pays for them. */
export function consoleFeature(services: Services): Feature {
  let pages: Promise<RouterMiddleware> | undefined;
  const router = new Router().all(['/', '/setup/:token', '/console{/*rest}'], async (ctx, next) => {
    pages ??= import('./router.ts').then(({ consoleRouter }) => consoleRouter(services).routes());
    await (await pages)(ctx, next);
  });
  return { router };
}
