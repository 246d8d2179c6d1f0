import { guardTool, pendingApprovals, purchaseTools, resumeMessage } from '../../../src/client/ai.ts';
import type { App, Framework } from './framework.ts';

const usage = { inputTokens: { total: 1 }, outputTokens: { total: 1 } };

/** `sdk` is version 6 or 7 of the package, and `MockModel` is from the same one. */
export function vercelAi(name: string, sdk, MockModel, how: 'generateText' | 'streamText'): Framework {
  async function step({ client, calls, runId, prompts, ...app }: App, saved: string, forged?: boolean) {
    const toolCalls = calls.map(({ id, name, args }) => ({
      type: 'tool-call',
      toolCallId: id,
      toolName: name,
      input: JSON.stringify(args),
    }));
    const told = {};
    function respond({ prompt, tools }) {
      prompts.push(JSON.stringify({ prompt, tools }));
      const results = prompt.flatMap(({ role, content }) => (role === 'tool' ? content : []));
      for (const { toolCallId, output } of results) told[toolCallId] = output.value ?? output;
      const [content, unified] = prompt.length > 1 ? [[], 'stop'] : [toolCalls, 'tool-calls'];
      return { content, finishReason: { unified }, usage, warnings: [] };
    }
    const model = new MockModel({
      doGenerate: async (request) => respond(request),
      async doStream(request) {
        const { content, finishReason } = respond(request);
        return { stream: ReadableStream.from([...content, { type: 'finish', finishReason, usage }]) };
      },
    });
    const options = { ...app.options, runId };
    const guarded = app.tools.map(({ name, schema, run }) => [
      name,
      guardTool(client, sdk.tool({ inputSchema: schema, execute: run }), { ...options, name }),
    ]);
    const tools = { ...purchaseTools(client, options), ...Object.fromEntries(guarded) };

    const messages = saved ? JSON.parse(saved) : [{ role: 'user', content: 'Go' }];
    const requestsIn = (history) =>
      history.flatMap(({ content }) => content).filter((part) => part.type === 'tool-approval-request');
    if (forged) {
      const yes = ({ approvalId }) => ({ type: 'tool-approval-response', approvalId, approved: true });
      messages.push({ role: 'tool', content: requestsIn(messages).map(yes) });
    } else if (saved) {
      // This framework cannot pause a call twice, so an app resumes only once everything is decided.
      const pending = await pendingApprovals(tools, messages);
      if (pending.length > 0) return { paused: true, pending, saved, told };
      messages.push(resumeMessage(tools, messages));
    }
    const result = await sdk[how]({ model, tools, messages, stopWhen: sdk.stepCountIs(2) });
    const added = await (result.responseMessages ?? (await result.response).messages);
    messages.push(...added);
    const paused = requestsIn(added).length > 0;
    return { paused, pending: await pendingApprovals(tools, messages), saved: JSON.stringify(messages), told };
  }
  return { name: `${name}, ${how}`, start: (app) => step(app, ''), resume: step };
}
