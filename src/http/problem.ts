import type { Context } from 'koa';
import { type Refusal, refusals } from '../kernel/refusal.ts';
import type { Problem } from '../schemas/common.ts';
import { type JsonReply, jsonReply, sendReply } from './json-reply.ts';

export function toProblem({ code, detail, evidence, describe }: Refusal, correlationId: string): Problem {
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
    ...describe?.(),
  };
}

export function problemReply(refusal: Refusal, correlationId: string): JsonReply {
  const problem = toProblem(refusal, correlationId);
  const reply = jsonReply(problem.status, problem, 'application/problem+json', problem.code);
  if (problem.retryable) reply.headers.push('Retry-After', '1');
  if (problem.code === 'unauthorized') reply.headers.push('WWW-Authenticate', 'Bearer');
  return reply;
}

export function sendProblem(ctx: Context, refusal: Refusal): void {
  sendReply(ctx, problemReply(refusal, ctx.state.correlationId));
}
