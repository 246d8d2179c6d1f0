import type { NextMove } from '../kernel/refusal.ts';
import type { ApprovalView } from '../schemas/approvals.ts';
import { ApprovalRequiredError, ConnectionError, CountersignError, NotRunError } from './errors.ts';

/** What a model is told. Members are always picked by name, so that nothing new in a reply can reach it by default. */
export interface ModelResult {
  status: string;
  message?: string;
  [fact: string]: unknown;
}

const advice: Record<NextMove, string> = {
  fix_request: 'Correct the request and call again.',
  escalate: 'Stop and tell the user. Do not try another way to do the same thing.',
  wait: 'Tell the user that it is waiting for approval, and give them the approvalUrl.',
  resume: 'Call again with the same arguments.',
  ask_again: 'Tell the user. Call again only if they still want it.',
  retry: 'Call again in a moment, with the same arguments.',
};

const evidenceShown = ['approvalId', 'reason', 'fields', 'totalMinor', 'shortfallMinor', 'limit', 'remainingMinor'];
const errorsShown = 10;

/** `howToResume` is for a protocol in which the model itself has to call again. */
export function pendingResult(
  { approvalId, approvalUrl, summary, expiresAt }: ApprovalView,
  howToResume = '',
): ModelResult {
  const message = `Nothing has been done yet: a person must approve this. ${advice.wait} ${howToResume}`.trimEnd();
  return { status: 'pending_confirmation', message, approvalId, approvalUrl, summary, expiresAt };
}

function refusedResult({ code, next, problem }: CountersignError): ModelResult {
  // The server's own words tell a program to drop an approvalId, which a model may never have sent.
  const detail = code === 'approval_expired' ? 'The approval expired before it was used.' : problem.detail;
  const evidence = Object.fromEntries(Object.entries(problem).filter(([name]) => evidenceShown.includes(name)));
  const errors = problem.errors?.slice(0, errorsShown).map(({ path, message }) => ({ path, message }));
  return {
    status: 'refused',
    code,
    next,
    message: `${detail} ${advice[next]}`,
    ...evidence,
    ...(errors && { errors }),
  };
}

/** A short result that says what to do next. An error that is not the client's own is thrown again. */
export function resultOfError(error: unknown): ModelResult {
  if (error instanceof ApprovalRequiredError) return pendingResult(error.approval);
  if (error instanceof CountersignError) return refusedResult(error);
  if (error instanceof NotRunError) {
    const outcome = error.action.outcome?.status ?? 'unknown';
    const message = `${error.message} Do not call it again.`;
    return { status: error.code, message, ...(error.code === 'already_ran' && { outcome }) };
  }
  if (!(error instanceof ConnectionError)) throw error;
  const message = `Countersign did not answer, so it is not known whether this went through. ${advice.escalate}`;
  return { status: 'unreachable', next: 'escalate', message };
}
