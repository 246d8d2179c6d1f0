import type { Context, Middleware } from 'koa';
import type { Logger } from 'pino';
import { newId } from '../kernel/ids.ts';
import { Refusal, Unavailable } from '../kernel/refusal.ts';
import { releaseBody } from './body-budget.ts';
import { clientAddress } from './client-address.ts';
import type { JsonReply } from './json-reply.ts';
import { sendProblem } from './problem.ts';

const correlationHeader = 'X-Correlation-Id';

export interface EnvelopeSettings {
  publicUrl: string;
  trustedProxies: string[];
}

/** One answered request. `route` is the pattern and never the URL, which may hold a token. */
export interface Exchange {
  method: string;
  route: string | undefined;
  status: number;
  /** The refusal's, if there was one. */
  code: string | undefined;
  accountId: string | undefined;
  actor: string | undefined;
  correlationId: string;
  ms: number;
}

/** The public side of a thrown error. Its own message goes to the log alone. */
export function refusalFor(error: unknown, log: Logger, correlationId: string): Refusal {
  if (error instanceof Unavailable) {
    if (error.cause) log.warn({ cause: String(error.cause), correlationId }, error.message);
    return new Refusal('unavailable', `${error.message} Send the same request again, with the same reference.`);
  }
  log.error({ err: error, correlationId }, 'request failed');
  return new Refusal('internal_error', 'Treat this as a no. The operator can find the cause by the correlation id.');
}

/** What every request gets: a correlation id, safe headers, a problem in place of a crash, and one log line. */
export function envelope(
  { publicUrl, trustedProxies }: EnvelopeSettings,
  log: Logger,
  observers: ((exchange: Exchange) => void)[],
): Middleware {
  const safeHeaders: [string, string][] = [
    ['Cache-Control', 'no-store'],
    ['Content-Security-Policy', "default-src 'none'; frame-ancestors 'none'"],
    // "no-referrer" would make browsers send "Origin: null" with a form.
    ['Referrer-Policy', 'same-origin'],
    ['X-Content-Type-Options', 'nosniff'],
  ];
  if (publicUrl.startsWith('https:')) safeHeaders.push(['Strict-Transport-Security', 'max-age=31536000']);
  const safeNamesAndValues = safeHeaders.flat();

  function finish(ctx: Context, correlationId: string, reply: JsonReply | undefined): void {
    if (reply) {
      ctx.respond = false;
      const headers = [...safeNamesAndValues, correlationHeader, correlationId, ...reply.headers];
      ctx.res.writeHead(reply.status, headers).end(reply.bytes);
    } else {
      for (const [name, value] of safeHeaders) if (!ctx.res.hasHeader(name)) ctx.set(name, value);
      ctx.set(correlationHeader, correlationId);
    }
  }

  return async (ctx, next) => {
    const started = performance.now();
    const correlationId = newId('cor');
    const { state } = ctx;
    state.correlationId = correlationId;
    state.address = clientAddress(ctx.req, trustedProxies);
    try {
      await next();
    } catch (error) {
      sendProblem(ctx, refusalFor(error, log, correlationId));
    }
    releaseBody(ctx.req);
    const { route = ctx.routerPath, code, accountId, actor } = state;
    finish(ctx, correlationId, state.reply);
    const ms = Math.round((performance.now() - started) * 10) / 10;
    const exchange: Exchange = {
      method: ctx.method,
      route,
      status: ctx.status,
      code,
      accountId,
      actor,
      correlationId,
      ms,
    };
    log.info(exchange, 'request');
    for (const observe of observers) observe(exchange);
  };
}
