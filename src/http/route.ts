import type { Context } from 'koa';
import type { z } from 'zod';
import type { Caller, KeyRole } from '../kernel/origin.ts';
import type { Refusal, RefusalCode } from '../kernel/refusal.ts';

/** A reply with a status other than the route's usual one. */
export class Reply<Body> {
  constructor(
    readonly status: number,
    readonly body: Body,
  ) {}
}

/** A body that is made only as it is encoded, which a busy route does while its commit is syncing. */
export class Lazy<Body> {
  constructor(readonly toJSON: () => Body) {}
}

export interface Call<Params, Query, Body, Roles> {
  caller: Roles extends 'public' ? undefined : Caller;
  params: Params;
  query: Query;
  body: Body;
  ctx: Context;
}

/** `undefined` means that the handler has set `ctx.body` itself, as for a stream. */
type Answer<Body> = Body | Lazy<Body> | Reply<Body> | Refusal | undefined;

interface Declaration<Params, Query, Body, Response, Roles> {
  /** The OpenAPI operation id. */
  name: string;
  method: 'get' | 'post' | 'put' | 'patch' | 'delete';
  /** With `:name` for a parameter. */
  path: string;
  summary: string;
  roles: Roles;
  params?: z.ZodType<Params>;
  query?: z.ZodType<Query>;
  body?: z.ZodType<Body>;
  /** Further content types. The handler then reads every body from `ctx.req` itself, and `body` only documents it. */
  uploads?: string[];
  /** The usual status first; 200 if left out. */
  statuses?: number[];
  response?: z.ZodType<Response>;
  /** Content types that the handler may stream instead of `response`. */
  streams?: string[];
  /** Beyond those that any route can give. */
  refusals?: RefusalCode[];
  /** Saves a read on a busy route whose every answer comes from the writer, which checks the key under the lock. */
  keyCheckedByWriter?: boolean;
  /** Sees the refusal of malformed input, and may give another. */
  onMalformed?(caller: Caller, refusal: Refusal): Promise<Refusal>;
  handle(call: Call<Params, Query, Body, Roles>): Promise<Answer<NoInfer<Response>>> | Answer<NoInfer<Response>>;
}

export type Route = Declaration<unknown, unknown, unknown, unknown, KeyRole[] | 'public'>;

/** Declares a route once. Its validation, its types and its OpenAPI entry all come from this. */
export function route<Params, Query, Body, Response, const Roles extends KeyRole[] | 'public'>(
  declaration: Declaration<Params, Query, Body, Response, Roles>,
): Route {
  return declaration as unknown as Route;
}

/** A repeat of something already done gets 200 in place of 201. */
export function createdUnlessReplayed<Body extends { replayed: boolean }>(result: Body | Refusal): Answer<Body> {
  return 'replayed' in result && result.replayed ? new Reply(200, result) : result;
}

/** Aborts when the caller has gone. */
export function disconnection(ctx: Context): AbortSignal {
  const controller = new AbortController();
  if (ctx.writable) ctx.res.once('close', () => controller.abort());
  else controller.abort();
  return controller.signal;
}
