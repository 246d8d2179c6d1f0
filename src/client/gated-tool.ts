import { hash } from 'node:crypto';
import { z } from 'zod';
import { sizes } from '../kernel/sizes.ts';
import type { GoAhead } from '../schemas/actions.ts';
import type { ApprovalKind, ApprovalView } from '../schemas/approvals.ts';
import type { Countersign } from './countersign.ts';
import { ApprovalRequiredError, CountersignError } from './errors.ts';
import { runOnGoAhead, shownParams } from './guard.ts';
import { type ModelResult, resultOfError } from './model-results.ts';
import { getBudget, type PurchaseTool, placeOrder, quoteOrder, searchCatalog } from './purchase-tools.ts';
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

function gateOf(client: Countersign, kind: ApprovalKind, ask: (call: Invocation) => Promise<void>): Gate {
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

function notRun(error: unknown): Verdict<never> {
  const pending = error instanceof ApprovalRequiredError ? error.approval : undefined;
  return { ran: false, result: resultOfError(error), pending };
}

export interface PurchaseGate extends Gate {
  tool: PurchaseTool;
  pass(call: Invocation): Promise<Verdict<ModelResult>>;
}

function purchaseGate(client: Countersign, tool: PurchaseTool): PurchaseGate {
  const gate = gateOf(client, 'order', async ({ input, reference, conversationId, signal }) => {
    const { data } = placeOrder.inputSchema.safeParse(input);
    if (!data) return;
    // The quote keeps an order that needs nobody from being placed before the framework has let the call run.
    const order = { ...data, reference, conversationId };
    const { outcome } = await client.orders.quote(order, { signal });
    if (outcome === 'approval_required') await client.orders.create(order, { signal });
  });
  return {
    tool,
    approvalOf: gate.approvalOf,
    mustPause: tool.readOnly ? async () => false : gate.mustPause,
    async pass({ input, reference, conversationId, signal }) {
      // Not every framework checks the input, and the model must not be able to add a reference or an approval id.
      const { data, error } = tool.inputSchema.safeParse(input);
      if (error) {
        const message = z.prettifyError(error);
        return { ran: false, result: { status: 'refused', code: 'invalid_request', next: 'fix_request', message } };
      }
      try {
        if (tool.readOnly) return { ran: true, result: await tool.run(client, data, { signal }) };
        const approvalId = (await gate.approvalOf(reference, signal))?.approvalId;
        const order = { ...data, reference, conversationId, approvalId };
        return { ran: true, result: await tool.run(client, order, { signal }) };
      } catch (refusal) {
        return notRun(refusal);
      }
    },
  };
}

/** No tool for waiting or cancelling: the framework pauses the run instead. */
export function purchaseGates(client: Countersign): PurchaseGate[] {
  const tools: PurchaseTool[] = [searchCatalog, getBudget, quoteOrder, placeOrder as PurchaseTool];
  return tools.map((tool) => purchaseGate(client, tool));
}

export interface ActionGate extends Gate {
  pass<Result>(
    call: Invocation,
    run: () => Promise<Result>,
    failed?: (result: Result) => boolean,
  ): Promise<Verdict<Result>>;
}

export interface GuardToolOptions {
  /** The name that the tool is registered under in Countersign, if it is not the tool's own. */
  name?: string;
  /** Run the tool on a test agent's go-ahead too. Set it only where the tool itself is harmless. */
  runInTest?: boolean;
}

// Long enough for the model to finish its turn, which some frameworks wait for before they run a tool.
const heldMs = 600_000;

export function actionGate(client: Countersign, tool: string, { runInTest }: GuardToolOptions): ActionGate {
  function request({ input, reference, conversationId, signal }: Invocation, approvalId?: string): Promise<GoAhead> {
    const isObject = typeof input === 'object' && input !== null && !Array.isArray(input);
    const params = shownParams(isObject ? input : { input });
    return client.actions.request({ reference, tool, params, conversationId, approvalId }, { signal });
  }

  // Asking about a call that needs nobody gets its one go-ahead, which is kept for `pass` to take.
  const held = new Map<string, { goAhead: GoAhead; expiry: NodeJS.Timeout }>();
  const keyOf = ({ reference, input }: Invocation): string => JSON.stringify([reference, input]);
  function take(key: string): GoAhead | undefined {
    const entry = held.get(key);
    held.delete(key);
    clearTimeout(entry?.expiry);
    return entry?.goAhead;
  }

  const gate = gateOf(client, 'action', async (call) => {
    const key = keyOf(call);
    const goAhead = await request(call);
    if (goAhead.proceed) held.set(key, { goAhead, expiry: setTimeout(take, heldMs, key).unref() });
  });
  return {
    ...gate,
    async pass(call, run, failed) {
      let started = false;
      const start = (): ReturnType<typeof run> => {
        started = true;
        return run();
      };
      try {
        // With its id, an expired, withdrawn or edited request is refused. Without, the person would be asked again.
        const goAhead =
          take(keyOf(call)) ?? (await request(call, (await gate.approvalOf(call.reference, call.signal))?.approvalId));
        return { ran: true, result: await runOnGoAhead(client.actions, goAhead, start, { runInTest, failed }) };
      } catch (error) {
        // The tool's own errors are its framework's to handle, even when the tool is a user of this client.
        if (started) throw error;
        return notRun(error);
      }
    },
  };
}
