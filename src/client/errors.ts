import type { NextMove, RefusalCode } from '../kernel/refusal.ts';
import type { ActionView } from '../schemas/actions.ts';
import type { ApprovalView } from '../schemas/approvals.ts';
import type { Problem } from '../schemas/common.ts';

/** The server said no. `problem` is its whole answer, with evidence such as `shortfallMinor` or `fields`. */
export class CountersignError extends Error {
  override name = 'CountersignError';
  readonly code: RefusalCode;
  readonly status: number;
  readonly next: NextMove;
  readonly retryable: boolean;
  readonly correlationId: string;

  constructor(readonly problem: Problem) {
    super(problem.detail);
    this.code = problem.code;
    this.status = problem.status;
    this.next = problem.next;
    this.retryable = problem.retryable;
    this.correlationId = problem.correlationId;
  }
}

/** A person must decide. Send the same request again with `approvalId` once they have said yes. */
export class ApprovalRequiredError extends CountersignError {
  override name = 'ApprovalRequiredError';
  readonly approval: ApprovalView;
  readonly approvalId: string;
  readonly approvalUrl: string;
  readonly promptMarkdown: string;

  constructor(problem: Problem) {
    super(problem);
    this.approval = problem.approval as ApprovalView;
    this.approvalId = this.approval.approvalId;
    this.approvalUrl = this.approval.approvalUrl;
    this.promptMarkdown = this.approval.promptMarkdown;
  }
}

export function errorFrom(problem: Problem): CountersignError {
  return problem.code === 'approval_required' ? new ApprovalRequiredError(problem) : new CountersignError(problem);
}

/** No answer came from Countersign, so the request may or may not have taken effect. */
export class ConnectionError extends Error {
  override name = 'ConnectionError';
}

const notRunMessages = {
  already_ran: 'This call has already had its one go-ahead, so the tool was not run again.',
  test_mode: 'Countersign allowed this call, but the agent is a test agent, so the tool was not run.',
};

/** The gate did not refuse, and yet the tool must not run. */
export class NotRunError extends Error {
  override name = 'NotRunError';

  constructor(
    readonly code: keyof typeof notRunMessages,
    readonly action: ActionView,
  ) {
    super(notRunMessages[code]);
  }
}

/** A receipt or webhook delivery that must not be acted on. */
export class VerificationError extends Error {
  override name = 'VerificationError';
}
