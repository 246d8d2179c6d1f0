import { Router, type RouterContext } from '@koa/router';
import { z } from 'zod';
import { Refusal } from '../kernel/refusal.ts';
import { sizes } from '../kernel/sizes.ts';
import { validate } from '../kernel/validate.ts';
import { readJson } from './body.ts';
import type { Door } from './door.ts';
import { type JsonReply, jsonReply, sendReply } from './json-reply.ts';
import { problemReply, sendProblem } from './problem.ts';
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

/** Remembers its last answer, so a reply that the writer has had prepared is not encoded again. */
function encoderFor(route: Route, correlationId: string): (result: unknown) => JsonReply {
  let last: { result: unknown; reply: JsonReply } | undefined;
  function encode(result: unknown): JsonReply {
    if (result instanceof Refusal) return problemReply(result, correlationId);
    return result instanceof Reply
      ? jsonReply(result.status, result.body)
      : jsonReply(route.statuses?.[0] ?? 200, result);
  }
  return (result) => {
    if (!last || last.result !== result) last = { result, reply: encode(result) };
    return last.reply;
  };
}

async function answer(route: Route, door: Door, ctx: RouterContext): Promise<void> {
  ctx.state.route = route.path;
  const caller = route.roles === 'public' ? undefined : await door(ctx, route.roles, route.keyCheckedByWriter);
  if (caller instanceof Refusal) return sendProblem(ctx, caller);
  const input = await readInput(route, ctx);
  if (input instanceof Refusal)
    return sendProblem(ctx, caller && route.onMalformed ? await route.onMalformed(caller, input) : input);

  const encode = encoderFor(route, ctx.state.correlationId);
  if (caller && route.keyCheckedByWriter) caller.prepareReply = encode;
  const result = await route.handle({ caller, params: input.params, query: input.query, body: input.body, ctx });
  if (result !== undefined) sendReply(ctx, encode(result));
}

function routerOf(routes: Route[], door: Door): Router {
  const router = new Router({ sensitive: true });
  for (const route of routes) router[route.method](route.path, (ctx) => answer(route, door, ctx));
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
