import { type BaseMessage, ToolMessage } from '@langchain/core/messages';
import { DynamicStructuredTool, type StructuredToolInterface, type ToolRunnableConfig } from '@langchain/core/tools';
import { interrupt, type LangGraphRunnableConfig, type StateSnapshot } from '@langchain/langgraph';
import type { ApprovalView } from '../schemas/approvals.ts';
import { actionGate, type GuardToolOptions } from './action-gate.ts';
import type { Countersign } from './countersign.ts';
import { type Invocation, referenceOf, type Verdict } from './gated-tool.ts';
import type { ModelResult } from './model-results.ts';
import { purchaseGates } from './purchase-gate.ts';

export interface AdapterOptions {
  /** The host's conversation, or a function that finds it in the run's config. */
  conversationId?: string | ((config: LangGraphRunnableConfig) => string | undefined);
}

/** The value of the interrupt. */
export interface ApprovalInterrupt extends ApprovalView {
  type: 'countersign_approval';
  /** What other calls in the same node are waiting for. LangGraph reports only one interrupt for a node. */
  alongside: ApprovalView[];
}

type ToolConfig = ToolRunnableConfig & { state?: { messages?: (BaseMessage & { tool_calls?: { id?: string }[] })[] } };

/** `input` has been through the tool's schema, so it holds the defaults that will apply and no member that is ignored. */
function invocationOf(input: unknown, config: ToolConfig, { conversationId }: AdapterOptions): Invocation {
  const { toolCall, configurable, signal, state } = config;
  if (!toolCall?.id) throw new TypeError("Invoke a Countersign tool with the model's whole tool call, id included.");
  if (configurable?.thread_id === undefined) {
    throw new TypeError('A Countersign tool may pause the graph, which needs a checkpointer and a thread_id.');
  }
  // Some models number their calls from 0 in every turn, so the thread and the call alone would not be unique.
  const message = state?.messages?.findLast((each) => each.tool_calls?.some(({ id }) => id === toolCall.id));
  return {
    reference: referenceOf(String(configurable.thread_id), message?.id, toolCall.id),
    input,
    conversationId: typeof conversationId === 'function' ? conversationId(config) : conversationId,
    signal,
  };
}

const callsByNode = new Map<string, Promise<Verdict<unknown>>[]>();

/**
 * A ToolNode stops at its first interrupt, and would leave its other calls running behind the paused graph.
 * So a call that must pause lets them finish first, and reports their approvals with its own.
 */
async function resultOrPause<Result>(
  { configurable }: ToolConfig,
  passing: Promise<Verdict<Result>>,
): Promise<Result | ModelResult> {
  const node = referenceOf(String(configurable?.thread_id), configurable?.checkpoint_ns);
  const calls = callsByNode.get(node) ?? [];
  callsByNode.set(node, calls);
  calls.push(passing);
  const verdict = await passing.finally(() => callsByNode.get(node) === calls && callsByNode.delete(node));
  if (verdict.ran || !verdict.pending) return verdict.result;

  const others = await Promise.allSettled(calls.filter((call) => call !== passing));
  const alongside = others.flatMap((other) =>
    other.status === 'fulfilled' && !other.value.ran ? (other.value.pending ?? []) : [],
  );
  const value: ApprovalInterrupt = { type: 'countersign_approval', ...verdict.pending, alongside };
  // `interrupt` returns each earlier resume value before it throws. They decide nothing, so they are passed over.
  for (;;) interrupt(value);
}

/** search_catalog, get_budget, quote_order and place_order. */
export function purchaseTools(client: Countersign, options: AdapterOptions = {}): DynamicStructuredTool[] {
  return purchaseGates(client).map(
    ({ tool, pass }) =>
      new DynamicStructuredTool({
        name: tool.name,
        description: tool.description,
        schema: tool.inputSchema,
        func: async (input, _runManager, config = {}) =>
          tool.readOnly
            ? (await pass({ reference: '', input, signal: config.signal })).result
            : resultOrPause(config, pass(invocationOf(input, config, options))),
      }),
  );
}

/** The same tool, which now runs only on Countersign's go-ahead and interrupts the graph while a person decides. */
export function guardTool(
  client: Countersign,
  tool: StructuredToolInterface,
  options: AdapterOptions & GuardToolOptions = {},
): DynamicStructuredTool {
  const gate = actionGate(client, options.name ?? tool.name, options);
  const { name, description, schema, returnDirect, extras } = tool;
  return new DynamicStructuredTool({
    name,
    description,
    schema,
    returnDirect,
    extras,
    async func(input, runManager, config: ToolConfig = {}) {
      const call = invocationOf(input, config, options);
      const run = (): Promise<unknown> =>
        tool.invoke(config.toolCall, { ...config, callbacks: runManager?.getChild() });
      const failed = (result: unknown): boolean => ToolMessage.isInstance(result) && result.status === 'error';
      return resultOrPause(config, gate.pass(call, run, failed));
    },
  });
}

/** What a graph is paused for. Takes the result of `invoke`, an `updates` chunk of `stream`, or that of `getState`. */
export function pendingApprovals(paused: object): ApprovalView[] {
  const { __interrupt__, tasks = [] } = paused as Partial<StateSnapshot> & { __interrupt__?: { value?: unknown }[] };
  const interrupts = __interrupt__ ?? tasks.flatMap((task) => task.interrupts);
  return interrupts.flatMap(({ value }) => {
    const { type, alongside, ...approval } = (value ?? {}) as ApprovalInterrupt;
    return type === 'countersign_approval' ? [approval, ...alongside] : [];
  });
}
