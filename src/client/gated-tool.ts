import { hash } from 'node:crypto';
import { sizes } from '../kernel/sizes.ts';
import type { ApprovalKind, ApprovalView } from '../schemas/approvals.ts';
import type { Countersign } from './countersign.ts';
import { ApprovalRequiredError, CountersignError } from './errors.ts';
import { type ModelResult, resultOfError } from './model-results.ts';
import { isTransient } from './transport.ts';

// What the three adapters share. A framework's own "approved" flag can be forged, edited or replayed, so nothing here
// reads one. Countersign finds the approval by the call's reference, which is also why a restart loses nothing.

/** One call by a model. Only `input` is the model's own. */
export interface Invocation {
  reference: string;
  input: unknown;
  conversationId?: string | undefined;
  signal?: AbortSignal | undefined;
}

/** The tool's own result, or what to tell the model instead. `pending` is set while a person has yet to decide. */
export type Verdict<Result> =
  { ran: true; result: Result } | { ran: false; result: ModelResult; pending?: ApprovalView };

export interface Gate {
  approvalOf(reference: string, signal?: AbortSignal): Promise<ApprovalView | undefined>;
  /** Asks a person if one must decide, and says whether the run has to pause for them. It runs nothing. */
  mustPause(call: Invocation): Promise<boolean>;
}

/** The same for every resume of one call, and different for any other call. */
export function referenceOf(...ids: (string | undefined)[]): string {
  const reference = ids.flatMap((id) => (id ? encodeURIComponent(id) : [])).join(':');
  // Some providers pack a signature of a kilobyte into a call's id.
  return reference.length <= sizes.referenceCharacters ? reference : hash('sha256', reference);
}

export async function stillPending(
  lookups: (Promise<ApprovalView | undefined> | undefined)[],
): Promise<ApprovalView[]> {
  return (await Promise.all(lookups)).filter((approval): approval is ApprovalView => approval?.status === 'pending');
}

export function gateOf(client: Countersign, kind: ApprovalKind, ask: (call: Invocation) => Promise<void>): Gate {
  const approvalOf: Gate['approvalOf'] = async (reference, signal) =>
    (await client.approvals.list({ reference }, { signal })).data.find((approval) => approval.kind === kind);
  return {
    approvalOf,
    async mustPause(call) {
      try {
        const approval = await approvalOf(call.reference, call.signal);
        if (!approval) await ask(call);
        return approval?.status === 'pending';
      } catch (error) {
        // An outage fails the run, whose saved state is still good. A refusal comes again in `pass`, for the model.
        if (isTransient(error) || !(error instanceof CountersignError)) throw error;
        return error instanceof ApprovalRequiredError && error.approval.status === 'pending';
      }
    },
  };
}

export function notRun(error: unknown): Verdict<never> {
  const pending = error instanceof ApprovalRequiredError ? error.approval : undefined;
  return { ran: false, result: resultOfError(error), pending };
}
