import type { Context } from 'koa';
import { type Refusal, refusals } from '../kernel/refusal.ts';
import type { Problem } from '../schemas/common.ts';

export function toProblem({ code, detail, evidence }: Refusal, correlationId: string): Problem {
  const { status, next, title } = refusals[code];
  return {
    type: `urn:countersign:problem:${code}`,
    title,
    status,
    code,
    detail,
    correlationId,
    retryable: next === 'retry',
    next,
    ...evidence,
  };
}

export function sendProblem(ctx: Context, refusal: Refusal): void {
  const problem = toProblem(refusal, ctx.state.correlationId);
  ctx.state.code = problem.code;
  ctx.status = problem.status;
  if (problem.retryable) ctx.set('Retry-After', '1');
  if (problem.code === 'unauthorized') ctx.set('WWW-Authenticate', 'Bearer');
  ctx.set('Content-Type', 'application/problem+json');
  ctx.body = JSON.stringify(problem);
}
