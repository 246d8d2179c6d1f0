import { Router } from '@koa/router';
import type { Context } from 'koa';
import type { Door } from '../http/door.ts';
import { sendProblem } from '../http/problem.ts';
import { isLoopbackHost } from '../kernel/address.ts';
import { Refusal } from '../kernel/refusal.ts';
import type { Feature, Services } from '../services.ts';
import type { Endpoint } from './endpoint.ts';

export function mcpFeature(services: Services, door: Door): Feature {
  const { publicUrl } = services.config;
  const publicHostname = new URL(publicUrl).hostname;
  let endpoint: Promise<Endpoint> | undefined;

  /** Keeps out a web page, even one whose own name has been pointed at this server. */
  function refuseOtherSite(ctx: Context): Refusal | undefined {
    const origin = ctx.get('origin');
    const hostname = ctx.get('host').replace(/:\d+$/, '').toLowerCase();
    if (origin && origin !== publicUrl) return new Refusal('forbidden', 'A page on another site may not call /mcp.');
    if (hostname === publicHostname || isLoopbackHost(hostname)) return;
    return new Refusal('forbidden', `Call /mcp at ${publicUrl}. A proxy in front of it must pass the Host header on.`);
  }

  async function answer(ctx: Context): Promise<Refusal | undefined> {
    const caller = refuseOtherSite(ctx) ?? (await door(ctx, ['agent'], true));
    if (caller instanceof Refusal) return caller;
    endpoint ??= import('./endpoint.ts').then(({ createEndpoint }) => createEndpoint(services));
    return (await endpoint)(ctx, caller);
  }

  const router = new Router({ sensitive: true }).all('/mcp', async (ctx) => {
    if (ctx.method !== 'POST') {
      // Clients try GET for a stream of the server's own, and take this status to mean that there is none.
      ctx.status = 405;
      return ctx.set('Allow', 'POST');
    }
    const refusal = await answer(ctx);
    if (refusal) sendProblem(ctx, refusal);
  });
  return { router };
}
