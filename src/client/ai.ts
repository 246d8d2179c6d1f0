// Types only, so that one build serves versions 6 and 7.
import type { InferToolInput, InferToolOutput, ModelMessage, Tool, ToolModelMessage, ToolSet } from 'ai';
import type { ApprovalView } from '../schemas/approvals.ts';
import { actionGate, type GuardToolOptions } from './action-gate.ts';
import type { Countersign } from './countersign.ts';
import { type Gate, type Invocation, referenceOf, stillPending } from './gated-tool.ts';
import type { ModelResult } from './model-results.ts';
import { purchaseGates } from './purchase-gate.ts';

export interface AdapterOptions {
  /** The same on every resume of a run, such as the chat's id. Needed where a model's call ids repeat between runs. */
  runId?: string;
  /** The host's conversation. */
  conversationId?: string;
}

/** A guarded tool's output when it did not run. */
export type NotRun = ModelResult & { from: 'countersign' };

interface CallContext {
  toolCallId: string;
  messages: ModelMessage[];
  abortSignal?: AbortSignal;
}

/** The framework's own request for approval. Its id is not Countersign's. */
interface Pause {
  approvalId: string;
  toolCallId: string;
  toolName: string;
  answered: boolean;
}

function partsOf(messages: ModelMessage[]): Exclude<ModelMessage['content'], string>[number][] {
  return messages.flatMap(({ content }) => (typeof content === 'string' ? [] : [...content]));
}

/** The calls of the last assistant message that asked for approval and have no result yet. */
function pausesIn(messages: ModelMessage[]): Pause[] {
  const last = messages.findLastIndex(({ role }) => role === 'assistant');
  const parts = partsOf(messages.slice(last));
  return parts.flatMap((request) => {
    if (request.type !== 'tool-approval-request') return [];
    const { approvalId, toolCallId } = request;
    const call = parts.find((part) => part.type === 'tool-call' && part.toolCallId === toolCallId);
    if (call?.type !== 'tool-call') return [];
    if (parts.some((part) => part.type === 'tool-result' && part.toolCallId === toolCallId)) return [];
    const answered = parts.some((part) => part.type === 'tool-approval-response' && part.approvalId === approvalId);
    return { approvalId, toolCallId, toolName: call.toolName, answered };
  });
}

function invocationOf(input: unknown, context: CallContext, { runId, conversationId }: AdapterOptions): Invocation {
  const { toolCallId, messages, abortSignal } = context;
  // Some models number their calls from 0 in every turn, so the id alone would not be unique within a run.
  const repeats = partsOf(messages).filter((part) => part.type === 'tool-result' && part.toolCallId === toolCallId);
  const reference = referenceOf(runId, toolCallId, repeats.length > 0 ? String(repeats.length) : undefined);
  return { reference, input, conversationId, signal: abortSignal };
}

/** Keyed by `needsApproval`, which survives a copy of the tool. */
const lookups = new WeakMap<object, (context: CallContext) => Promise<ApprovalView | undefined>>();

function needsApprovalOf(
  gate: Gate,
  options: AdapterOptions,
): (input: unknown, context: CallContext) => Promise<boolean> {
  // Version 6 denies a resumed call unless this is true again. `execute` then asks Countersign.
  const needsApproval = async (input: unknown, context: CallContext): Promise<boolean> =>
    pausesIn(context.messages).some(({ toolCallId }) => toolCallId === context.toolCallId) ||
    gate.mustPause(invocationOf(input, context, options));
  lookups.set(needsApproval, (context) => gate.approvalOf(invocationOf(null, context, options).reference));
  return needsApproval;
}

type PurchaseToolName = 'search_catalog' | 'get_budget' | 'quote_order' | 'place_order';

export function purchaseTools(
  client: Countersign,
  options: AdapterOptions = {},
): Record<PurchaseToolName, Tool<Record<string, unknown>, ModelResult>> {
  const tools = purchaseGates(client).map((gate) => [
    gate.tool.name,
    {
      description: gate.tool.description,
      inputSchema: gate.tool.inputSchema,
      needsApproval: needsApprovalOf(gate, options),
      execute: async (input: unknown, context: CallContext) =>
        (await gate.pass(invocationOf(input, context, options))).result,
    },
  ]);
  return Object.fromEntries(tools);
}

/** A tool that streams has not ended until its last value, which is its result. */
async function finalOutput(output: unknown): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(output))) return output;
  let last: unknown;
  for await (const value of output as AsyncIterable<unknown>) last = value;
  return last;
}

/**
 * The same tool, which now runs only on Countersign's go-ahead. Countersign takes the place of its `needsApproval`.
 * A tool of this framework does not know its name, so give one in `options` or on the tool.
 */
export function guardTool<Original extends Tool & { name?: string }>(
  client: Countersign,
  tool: Original,
  options: AdapterOptions & GuardToolOptions = {},
): Tool<InferToolInput<Original>, InferToolOutput<Original> | NotRun> {
  const { execute, toModelOutput } = tool;
  const name = options.name ?? tool.name;
  if (!name) throw new TypeError("Give the tool's name, as in guardTool(client, tool, { name: 'send_email' }).");
  if (!execute) throw new TypeError(`${name} has no execute function, so Countersign could not stop it from running.`);
  const gate = actionGate(client, name, options);
  const guarded = {
    ...tool,
    // It describes neither a refusal nor a pending result, so a saved chat that holds one would fail to load.
    outputSchema: undefined,
    needsApproval: needsApprovalOf(gate, options),
    async execute(input: unknown, context: Parameters<typeof execute>[1]): Promise<unknown> {
      const run = (): Promise<unknown> => finalOutput(execute.call(tool, input, context));
      const verdict = await gate.pass(invocationOf(input, context, options), run);
      return verdict.ran ? verdict.result : { ...verdict.result, from: 'countersign' };
    },
    toModelOutput:
      toModelOutput &&
      ((call: Parameters<typeof toModelOutput>[0]) =>
        call.output?.from === 'countersign' ? { type: 'json', value: call.output } : toModelOutput.call(tool, call)),
  };
  return guarded as never;
}

function lookupOf(tools: ToolSet, { toolName }: Pause): ReturnType<typeof lookups.get> {
  return lookups.get(tools[toolName]?.needsApproval as object);
}

/** What the history is paused for, with the `promptMarkdown` and `approvalUrl` that its own requests have no room for. */
export function pendingApprovals(tools: ToolSet, messages: ModelMessage[]): Promise<ApprovalView[]> {
  return stillPending(
    pausesIn(messages).map((pause) => lookupOf(tools, pause)?.({ toolCallId: pause.toolCallId, messages })),
  );
}

/**
 * Append this to the history to wake its paused Countersign calls, whatever was decided. It approves nothing, since
 * each call then asks Countersign. Other tools' requests are left for you to answer.
 */
export function resumeMessage(tools: ToolSet, messages: ModelMessage[]): ToolModelMessage {
  const content = pausesIn(messages)
    .filter((pause) => !pause.answered && lookupOf(tools, pause))
    .map(({ approvalId }) => ({ type: 'tool-approval-response' as const, approvalId, approved: true }));
  return { role: 'tool', content };
}
