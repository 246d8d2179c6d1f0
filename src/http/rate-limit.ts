import { RateLimiterMemory } from 'rate-limiter-flexible';
import { Refusal } from '../kernel/refusal.ts';

export type RateLimit = (who: string) => Promise<Refusal | undefined>;

/** Counts in this process only. */
export function rateLimit(requests: number, seconds = 1): RateLimit {
  const limiter = new RateLimiterMemory({ points: requests, duration: seconds });
  const refusal = new Refusal(
    'rate_limited',
    `The limit is ${requests} requests in ${seconds} s. Wait, then send the same request again.`,
  );
  return (who) =>
    limiter.consume(who).then(
      () => undefined,
      () => refusal,
    );
}
