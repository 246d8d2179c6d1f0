import type { CallToolResult, Progress, Tool } from '@modelcontextprotocol/server';
import { z } from 'zod';
import { ApprovalRequiredError, errorFrom } from '../client/errors.ts';
import { type ModelResult, pendingResult, resultOfError } from '../client/model-results.ts';
import type { PurchaseTool, Purchasing } from '../client/purchase-tools.ts';
import { toProblem } from '../http/problem.ts';
import { Refusal } from '../kernel/refusal.ts';
import { validate } from '../kernel/validate.ts';
import type { ApprovalView } from '../schemas/approvals.ts';
import type { JsonObject } from '../schemas/common.ts';

export interface Attempt {
  signal?: AbortSignal;
  /** Set when the server itself resumes a call, after it has shown the approval's URL. */
  approvalId?: string;
  onProgress?(progress: Progress): void;
}

export interface Answer {
  result: CallToolResult;
  /** Set while a person has yet to decide. It is apart from `result`, which another server may have written. */
  awaiting?: ApprovalView;
}

/** What an MCP server of ours offers, whatever the transport and the protocol's revision. */
export interface Toolbox {
  instructions: string;
  approvals: Purchasing['approvals'];
  list(): Promise<Tool[]> | Tool[];
  /** Undefined when there is no such tool. */
  call(name: string, input: JsonObject, attempt: Attempt): Promise<Answer> | undefined;
}

/** The client's tools throw their refusals, so ours do too. */
export function orThrow<Result>(result: Result | Refusal, correlationId = ''): Result {
  if (result instanceof Refusal) throw errorFrom(toProblem(result, correlationId));
  return result;
}

/** Many clients show the model only the text, so it says everything. */
export function answerWith(result: ModelResult, isError = false): Answer {
  return { result: { content: [{ type: 'text', text: JSON.stringify(result) }], structuredContent: result, isError } };
}

export function answerToError(error: unknown, howToResume = ''): Answer {
  if (!(error instanceof ApprovalRequiredError)) return answerWith(resultOfError(error), true);
  const { approval } = error;
  const pending = pendingResult(approval, howToResume);
  if (approval.status === 'pending') return { ...answerWith(pending), awaiting: approval };
  return answerWith({
    ...pending,
    message: `Nothing has been done yet, but a person has approved this. ${howToResume}`,
  });
}

export function listingOf({ name, description, inputSchema, readOnly }: Omit<PurchaseTool, 'run'>): Tool {
  const { $schema: _, ...schema } = z.toJSONSchema(inputSchema, { io: 'input' });
  return { name, description, inputSchema: schema as Tool['inputSchema'], annotations: { readOnlyHint: readOnly } };
}

export async function callUngated(
  tool: PurchaseTool,
  client: Purchasing,
  input: JsonObject,
  { signal }: Attempt,
): Promise<ModelResult> {
  return tool.run(client, orThrow(validate(tool.inputSchema, input)), { signal });
}
