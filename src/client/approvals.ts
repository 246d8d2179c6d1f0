import type { ApprovalsQuery, ApprovalView, HostDecision } from '../schemas/approvals.ts';
import { ApprovalRequiredError } from './errors.ts';
import { backOff, type CallOptions, isTransient, type Listing, path, type Transport } from './transport.ts';

// Proxies cut an idle request at 60 s.
const pollSeconds = 30;

export interface WaitOptions extends CallOptions {
  /** Called once if a person has to decide. Show them `promptMarkdown` and `approvalUrl`. */
  onApprovalRequired?(approval: ApprovalView): unknown;
}

export class Approvals {
  constructor(private readonly http: Transport) {}

  list(query?: Partial<ApprovalsQuery>, options?: CallOptions): Listing<ApprovalView> {
    return this.http.list('/v1/approvals', query, options);
  }

  /** With `wait`, holds on for up to that many seconds (50 at most) while it is pending. */
  get(id: string, { wait, signal }: CallOptions & { wait?: number } = {}): Promise<ApprovalView> {
    return this.http.json('GET', path`/v1/approvals/${id}`, { query: { wait }, takesMs: (wait ?? 0) * 1000, signal });
  }

  /** Resolves when it is no longer pending, whatever the decision. Rides out outages until the approval's deadline. */
  async wait(id: string, { signal }: CallOptions = {}): Promise<ApprovalView> {
    let approval = await this.get(id, { signal });
    let failures = 0;
    while (approval.status === 'pending') {
      try {
        approval = await this.get(id, { wait: pollSeconds, signal });
        failures = 0;
      } catch (error) {
        if (!isTransient(error) || Date.now() >= Date.parse(approval.expiresAt)) throw error;
        await backOff(failures++, signal);
      }
    }
    return approval;
  }

  cancel(id: string, options?: CallOptions): Promise<ApprovalView> {
    return this.http.json('DELETE', path`/v1/approvals/${id}`, options);
  }

  /** For a host: relays its signed-in principal's press of Approve or Cancel. */
  decide(id: string, decision: HostDecision, options?: CallOptions): Promise<ApprovalView> {
    return this.http.json('POST', path`/v1/approvals/${id}/decision`, { ...options, json: decision });
  }
}

/** Asks, waits and resumes. It resumes after a no as well, so that every refusal is the gate's own, and is logged. */
export async function askAndWait<Result>(
  approvals: Approvals,
  send: (approvalId?: string) => Promise<Result>,
  { onApprovalRequired, signal }: WaitOptions,
): Promise<Result> {
  try {
    return await send();
  } catch (error) {
    if (!(error instanceof ApprovalRequiredError)) throw error;
    if (error.approval.status === 'pending') {
      await onApprovalRequired?.(error.approval);
      await approvals.wait(error.approvalId, { signal });
    }
    return send(error.approvalId);
  }
}
