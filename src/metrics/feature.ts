import { Router } from '@koa/router';
import type { Context } from 'koa';
import { hashOfSecret } from '../accounts/keys.ts';
import type { Door } from '../http/door.ts';
import { sendProblem } from '../http/problem.ts';
import { Refusal, Unavailable } from '../kernel/refusal.ts';
import type { Feature, Services } from '../services.ts';
import type { Meters } from './meters.ts';
import { hasOneAccount, readStanding } from './store.ts';

export function metricsFeature({ db, writer, clock, config }: Services, door: Door): Feature {
  // prom-client is slow to load, so the first request loads it, rather than start-up.
  let loading: Promise<Meters> | undefined;
  const meters = (): Promise<Meters> => (loading ??= import('./meters.ts').then(({ Meters }) => new Meters()));
  writer.onCommit = (requests) => void meters().then(({ batchSizes }) => batchSizes.observe(requests));

  /** The account whose figures the caller may see; undefined for everything. */
  async function scopeOf(ctx: Context): Promise<string | undefined | Refusal> {
    // Comparing hashes takes a time that says nothing of the key.
    const presented = hashOfSecret(ctx.get('authorization'));
    if (config.metricsKey && presented === hashOfSecret(`Bearer ${config.metricsKey}`)) return;
    const caller = await door(ctx, ['admin', 'auditor']);
    if (caller instanceof Refusal) return caller;
    return (await hasOneAccount(db)) ? undefined : caller.accountId;
  }

  const router = new Router({ sensitive: true }).get('/metrics', async (ctx) => {
    const accountId = await scopeOf(ctx);
    if (accountId instanceof Refusal) return sendProblem(ctx, accountId);
    // An outage is when the node's own figures are wanted most.
    const standing = await readStanding(db, clock.now(), accountId).catch((error: unknown) => {
      if (error instanceof Unavailable) return undefined;
      throw error;
    });
    ctx.body = await (await meters()).report(standing, accountId);
    ctx.set('Content-Type', 'text/plain; version=0.0.4; charset=utf-8');
  });
  return { router, observe: (exchange) => void meters().then((loaded) => loaded.count(exchange)) };
}
