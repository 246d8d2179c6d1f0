import { randomUUID } from 'node:crypto';
import type { Tool } from '@modelcontextprotocol/server';
import { LRUCache } from 'lru-cache';
import type { Countersign } from '../client/countersign.ts';
import { ApprovalRequiredError } from '../client/errors.ts';
import { runOnGoAhead } from '../client/guard.ts';
import type { ModelResult } from '../client/model-results.ts';
import { cancelApproval, type PurchaseTool, waitForApproval } from '../client/purchase-tools.ts';
import { digestOf } from '../kernel/digest.ts';
import { hourSeconds } from '../kernel/time.ts';
import { validate } from '../kernel/validate.ts';
import type { GoAhead } from '../schemas/actions.ts';
import { type JsonObject, jsonObject } from '../schemas/common.ts';
import {
  type Confirmation,
  confirmationProperties,
  howToResume,
  splitConfirmation,
  usualConfirmation,
} from './confirmation.ts';
import {
  type Answer,
  type Attempt,
  answerToError,
  answerWith,
  callUngated,
  listingOf,
  orThrow,
  type Toolbox,
} from './toolbox.ts';
import type { Upstream } from './upstream.ts';

// How long a tool may take is for our own client to say, by cancelling. This is the longest that a timer can wait.
const noTimeoutMs = 2 ** 31 - 1;

function unusedName(name: string, isUsed: (name: string) => boolean): string {
  return isUsed(name) ? unusedName(`countersign_${name}`, isUsed) : name;
}

/** A tool's own `confirm` or `approvalId` stays its own: it is shown to the person, and passed on. Ours give way. */
function confirmationFor({ inputSchema }: Tool, waitTool: string): Confirmation {
  const schema = JSON.stringify(inputSchema);
  const free = (name: string): string => unusedName(name, (candidate) => schema.includes(`"${candidate}"`));
  return { confirm: free(usualConfirmation.confirm), approvalId: free(usualConfirmation.approvalId), waitTool };
}

/** It loses its output schema, which a pending result would not fit, and any offer to run as a background task. */
function gatedListing({ outputSchema: _output, execution: _execution, ...tool }: Tool, names: Confirmation): Tool {
  const properties = { ...tool.inputSchema.properties, ...confirmationProperties(names) };
  return { ...tool, inputSchema: { ...tool.inputSchema, properties } };
}

/** The usual advice names `confirm`, which for some tools is not ours. */
function answerAboutApproval(result: ModelResult): Answer {
  const message = 'A person approved it. Repeat the original call, as its pending_confirmation result said.';
  return answerWith(result.status === 'approved' ? { ...result, message } : result);
}

/** Sends every call through the action gate. What a tool says of itself, such as `readOnlyHint`, plays no part. */
export async function proxyToolbox(client: Countersign, upstream: Upstream, runInTest: boolean): Promise<Toolbox> {
  // A model that repeats a call in place of confirming it meets the same approval, and nobody is mailed twice.
  const askedReferences = new LRUCache<string, string>({ max: 1000, ttl: hourSeconds * 1000 });
  let gated = new Map<string, { tool: Tool; names: Confirmation }>();
  let ours: PurchaseTool[] = [];

  async function list(): Promise<Tool[]> {
    const tools = await upstream.listTools();
    const free = (name: string): string =>
      unusedName(name, (candidate) => tools.some((tool) => tool.name === candidate));
    const waitTool = free(waitForApproval.name);
    ours = [waitForApproval, cancelApproval].map((tool) => ({ ...tool, name: free(tool.name) }));
    gated = new Map(tools.map((tool) => [tool.name, { tool, names: confirmationFor(tool, waitTool) }]));
    return [...[...gated.values()].map(({ tool, names }) => gatedListing(tool, names)), ...ours.map(listingOf)];
  }

  async function askGate(tool: string, params: JsonObject, approvalId?: string): Promise<GoAhead> {
    const call = digestOf({ tool, params: orThrow(validate(jsonObject, params)) });
    // An approval knows its own reference, so a call can be confirmed after the proxy has been restarted.
    const reference = approvalId
      ? (await client.approvals.get(approvalId)).reference
      : (askedReferences.get(call) ?? `mcp-${randomUUID()}`);
    try {
      const goAhead = await client.actions.request({ reference, tool, params, approvalId });
      askedReferences.delete(call);
      return goAhead;
    } catch (error) {
      if (error instanceof ApprovalRequiredError) askedReferences.set(call, reference);
      throw error;
    }
  }

  async function callGated(name: string, names: Confirmation, input: JsonObject, attempt: Attempt): Promise<Answer> {
    const { params, approvalId = attempt.approvalId } = splitConfirmation(input, names);
    const goAhead = await askGate(upstream.registeredName(name), params, approvalId);
    const options = { signal: attempt.signal, onprogress: attempt.onProgress, timeout: noTimeoutMs };
    const run = (): Promise<Answer['result']> =>
      upstream.client.request({ method: 'tools/call', params: { name, arguments: params } }, options);
    return {
      result: await runOnGoAhead(client.actions, goAhead, run, { runInTest, failed: ({ isError }) => !!isError }),
    };
  }

  await list();
  const notice = 'A call that gives the status pending_confirmation has not run: a person must approve it first.';
  return {
    instructions: [upstream.client.getInstructions(), notice].filter(Boolean).join('\n\n'),
    approvals: client.approvals,
    list,
    call(name, input, attempt) {
      const own = ours.find((tool) => tool.name === name);
      if (own) return callUngated(own, client, input, attempt).then(answerAboutApproval, answerToError);
      const names = gated.get(name)?.names;
      return names && callGated(name, names, input, attempt).catch((error) => answerToError(error, howToResume(names)));
    },
  };
}
