import { Router, type RouterContext } from '@koa/router';
import { z } from 'zod';
import { Refusal } from '../kernel/refusal.ts';
import { sizes } from '../kernel/sizes.ts';
import { validate } from '../kernel/validate.ts';
import { readJson } from './body.ts';
import type { Door } from './door.ts';
import { sendProblem } from './problem.ts';
import { Reply, type Route } from './route.ts';

const noQuery = z.strictObject({});

interface Input {
  params: unknown;
  query: unknown;
  body: unknown;
}

async function readInput(route: Route, ctx: RouterContext): Promise<Input | Refusal> {
  const params = route.params && validate(route.params, ctx.params);
  if (params instanceof Refusal) return params;
  const query = (route.query || ctx.querystring) && validate(route.query ?? noQuery, ctx.query);
  if (query instanceof Refusal) return query;
  if (!route.body || route.uploads) return { params, query, body: undefined };
  const json = await readJson(ctx.req, sizes.jsonBodyBytes);
  const body = json instanceof Refusal ? json : validate(route.body, json);
  return body instanceof Refusal ? body : { params, query, body };
}

async function answer(route: Route, door: Door, ctx: RouterContext): Promise<unknown> {
  const caller = route.roles === 'public' ? undefined : await door(ctx, route.roles, route.keyCheckedByWriter);
  if (caller instanceof Refusal) return caller;
  const input = await readInput(route, ctx);
  if (input instanceof Refusal) return caller && route.onMalformed ? route.onMalformed(caller, input) : input;
  return route.handle({ caller, params: input.params, query: input.query, body: input.body, ctx });
}

function routerOf(routes: Route[], door: Door): Router {
  const router = new Router({ sensitive: true });
  for (const route of routes) {
    const usualStatus = route.statuses?.[0] ?? 200;
    router[route.method](route.path, async (ctx) => {
      ctx.state.route = route.path;
      const result = await answer(route, door, ctx);
      if (result instanceof Refusal) return sendProblem(ctx, result);
      if (result === undefined) return;
      ctx.status = result instanceof Reply ? result.status : usualStatus;
      ctx.set('Content-Type', 'application/json; charset=utf-8');
      ctx.body = JSON.stringify(result instanceof Reply ? result.body : result);
    });
  }
  return router;
}

/** A router tries every one of its patterns, so the busy routes get a short one, which comes first. */
export function apiRouters(routes: Route[], door: Door): Router[] {
  const busy = routes.filter((route) => route.keyCheckedByWriter);
  // Fixed paths go before patterns, or `/v1/orders/:id` would take `/v1/orders/export`.
  const others = routes
    .filter((route) => !route.keyCheckedByWriter)
    .sort((a, b) => Number(Boolean(a.params)) - Number(Boolean(b.params)));
  return [routerOf(busy, door), routerOf(others, door)];
}
