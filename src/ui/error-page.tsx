import { Router } from '@koa/router';
import type { Context, Middleware } from 'koa';
import type { Logger } from 'pino';
import { refusalFor } from '../http/envelope.ts';
import { rateLimit } from '../http/rate-limit.ts';
import { type Refusal, type RefusalCode, refusals } from '../kernel/refusal.ts';
import { Card } from './components.tsx';
import type { Page } from './layout.tsx';
import { sendPage } from './send-page.tsx';

// The API's own words for these are addressed to a program.
const forPeople: Partial<Record<RefusalCode, { title: string; detail?: string }>> = {
  forbidden: { title: 'You cannot do this' },
  not_found: { title: 'There is nothing here' },
  rate_limited: { title: 'Too many tries', detail: 'Wait a few minutes, then try again.' },
  unavailable: { title: 'Countersign is busy', detail: 'Wait a moment, then reload this page.' },
  internal_error: {
    title: 'Something went wrong',
    detail: 'Reload this page. If it happens again, give the code below to whoever runs Countersign.',
  },
};

export function sendRefusal(ctx: Context, refusal: Refusal, frame: Partial<Page> = {}): void {
  const { status, title, detail = refusal.detail } = { ...refusals[refusal.code], ...forPeople[refusal.code] };
  ctx.state.code = refusal.code;
  if (refusals[refusal.code].next === 'retry') ctx.set('Retry-After', '60');
  const body = (
    <Card>
      <h1>{title}</h1>
      <p>{detail}</p>
      {status >= 500 && <pre>{ctx.state.correlationId}</pre>}
      {frame.home && <a href={frame.home}>Back to the console</a>}
    </Card>
  );
  sendPage(ctx, { ...frame, title, status, body });
}

/** A router whose failures are pages, where the API's are JSON. */
export function pageRouter(log: Logger): Router {
  return new Router().use(async (ctx, next) => {
    try {
      await next();
    } catch (error) {
      sendRefusal(ctx, refusalFor(error, log, ctx.state.correlationId));
    }
  });
}

/** For pages that anyone can ask for. */
export function limitByAddress(requests: number, seconds?: number): Middleware {
  const limit = rateLimit(requests, seconds);
  return async (ctx, next) => {
    const refusal = await limit(ctx.state.address);
    return refusal ? sendRefusal(ctx, refusal) : next();
  };
}
