import { type FunctionTool, tool as functionTool, type RunContext, type RunToolApprovalItem } from '@openai/agents';
import { z } from 'zod';
import type { ApprovalView } from '../schemas/approvals.ts';
import { actionGate, type GuardToolOptions } from './action-gate.ts';
import type { Countersign } from './countersign.ts';
import { type Gate, type Invocation, referenceOf, stillPending } from './gated-tool.ts';
import type { ModelResult } from './model-results.ts';
import { purchaseGates } from './purchase-gate.ts';

type FromContext<Context> = string | ((context: Context) => string | undefined);

export interface AdapterOptions<Context = unknown> {
  /** The same on every resume of a run. Needed where a model's call ids repeat between runs; OpenAI's do not. */
  runId?: FromContext<Context>;
  /** The host's conversation. */
  conversationId?: FromContext<Context>;
}

// biome-ignore lint/suspicious/noExplicitAny: the framework's own `Tool` leaves the parameters open in this way
type AnyFunctionTool<Context> = FunctionTool<Context, any, any>;

type JsonSchema = Extract<FunctionTool['parameters'], { additionalProperties: true }>;

// The framework catches what a tool throws and returns this in its place.
const failureText = 'An error occurred while running the tool';

/** Keyed by `needsApproval`, which survives the copies that the framework makes of a tool. */
const lookups = new WeakMap<object, (run: RunContext, callId: string) => Promise<ApprovalView | undefined>>();

function hooksOf<Context>(
  gate: Gate,
  options: AdapterOptions<Context>,
): {
  invocationOf(run: RunContext, input: unknown, callId?: string, signal?: AbortSignal): Invocation;
  needsApproval(run: RunContext, input: unknown, callId?: string): Promise<boolean>;
} {
  function invocationOf(run: RunContext, input: unknown, callId?: string, signal?: AbortSignal): Invocation {
    if (!callId) throw new TypeError("A Countersign tool needs the id of the model's call. Call it through a run.");
    const read = (option?: FromContext<Context>): string | undefined =>
      typeof option === 'function' ? option(run.context as Context) : option;
    const reference = referenceOf(read(options.runId), callId);
    return { reference, input, conversationId: read(options.conversationId), signal };
  }
  // It is asked again on each resume, so a run stays paused until Countersign has a decision, with no `state.approve`.
  const needsApproval = (run: RunContext, input: unknown, callId?: string): Promise<boolean> =>
    gate.mustPause(invocationOf(run, input, callId));
  lookups.set(needsApproval, (run, callId) => gate.approvalOf(invocationOf(run, null, callId).reference));
  return { invocationOf, needsApproval };
}

/** search_catalog, get_budget, quote_order and place_order. */
export function purchaseTools<Context = unknown>(
  client: Countersign,
  options: AdapterOptions<Context> = {},
): AnyFunctionTool<Context>[] {
  return purchaseGates(client).map((gate) => {
    const { invocationOf, needsApproval } = hooksOf(gate, options);
    return functionTool({
      name: gate.tool.name,
      description: gate.tool.description,
      // Strict mode would make the model fill in every optional field. The copy drops zod's hidden `~standard`
      // member, for which the framework insists on that mode.
      strict: false,
      parameters: { ...z.toJSONSchema(gate.tool.inputSchema, { io: 'input' }) } as JsonSchema,
      needsApproval,
      async execute(input, run, details) {
        const call = invocationOf(run as RunContext, input, details?.toolCall?.callId, details?.signal);
        return JSON.stringify((await gate.pass(call)).result);
      },
    });
  });
}

/**
 * The framework parses arguments out of a wrapper's sight, filling in defaults and dropping unknown members. Then a
 * person would approve something other than what runs, so such a call is sent back to the model.
 */
function strictnessCheck<Context>({
  strict,
  parameters,
}: AnyFunctionTool<Context>): (input: unknown) => ModelResult | undefined {
  const schema = strict ? z.fromJSONSchema(parameters as z.core.JSONSchema.JSONSchema) : z.unknown();
  return (input) => {
    const issues = schema.safeParse(input).error?.issues ?? [];
    // A member that may be null can be left out, which is an `invalid_union`.
    const errors = issues
      .filter(({ code }) => code === 'unrecognized_keys' || code === 'invalid_type')
      .map(({ path, message }) => ({ path: path.join('.'), message }));
    if (errors.length === 0) return;
    const message = "Give every argument in the tool's schema, and no other.";
    return { status: 'refused', code: 'invalid_request', next: 'fix_request', message, errors };
  };
}

/** The same tool, which now runs only on Countersign's go-ahead. Countersign takes the place of its `needsApproval`. */
export function guardTool<Context = unknown>(
  client: Countersign,
  tool: AnyFunctionTool<Context>,
  options: AdapterOptions<Context> & GuardToolOptions = {},
): AnyFunctionTool<Context> {
  const gate = actionGate(client, options.name ?? tool.name, options);
  const refuseLoose = strictnessCheck(tool);
  const mustPause: Gate['mustPause'] = async (call) => !refuseLoose(call.input) && gate.mustPause(call);
  const { invocationOf, needsApproval } = hooksOf({ ...gate, mustPause }, options);
  return {
    ...tool,
    needsApproval,
    async invoke(run, json, details) {
      const input = JSON.parse(json);
      const refusal = refuseLoose(input);
      if (refusal) return JSON.stringify(refusal);
      const { ran, result } = await gate.pass(
        invocationOf(run, input, details?.toolCall?.callId, details?.signal),
        () => tool.invoke(run, json, details),
        (output) => typeof output === 'string' && output.startsWith(failureText),
      );
      return ran ? result : JSON.stringify(result);
    },
  };
}

/** What a run is paused for, with the `promptMarkdown` and `approvalUrl` that an interruption has no room for. */
export function pendingApprovals(result: {
  interruptions: RunToolApprovalItem[];
  runContext: RunContext;
}): Promise<ApprovalView[]> {
  return stillPending(
    result.interruptions.flatMap(({ agent, rawItem }) =>
      agent.tools.map((tool) =>
        tool.type === 'function' && rawItem.type === 'function_call' && tool.name === rawItem.name
          ? lookups.get(tool.needsApproval)?.(result.runContext, rawItem.callId)
          : undefined,
      ),
    ),
  );
}
