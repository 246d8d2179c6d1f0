import { AIMessage } from '@langchain/core/messages';
import { fakeModel } from '@langchain/core/testing';
import { tool } from '@langchain/core/tools';
import { Command, MemorySaver } from '@langchain/langgraph';
import { createReactAgent } from '@langchain/langgraph/prebuilt';
import { guardTool, pendingApprovals, purchaseTools } from '../../../src/client/langgraph.ts';
import { type App, type Framework, parsedIfJson } from './framework.ts';

process.env.LANGSMITH_TRACING = process.env.LANGCHAIN_TRACING_V2 = 'false';

const save = ({ storage, writes }) =>
  JSON.stringify({ storage, writes }, (_, value) =>
    value instanceof Uint8Array ? { bytes: Buffer.from(value).toString() } : value,
  );
const load = (saved: string) =>
  JSON.parse(saved, (_, value) => (value?.bytes === undefined ? value : new TextEncoder().encode(value.bytes)));

/** "v1" runs a turn's calls in one node, and "v2" sends each to a node of its own. */
export function langGraph(version: 'v1' | 'v2'): Framework {
  async function step({ client, tools, calls, runId, options, prompts }: App, saved: string, forged?: boolean) {
    const respond = (messages) =>
      messages.length > 1 ? new AIMessage('Done') : new AIMessage({ content: '', tool_calls: calls });
    const llm = fakeModel().respond(respond).respond(respond);
    const checkpointer = Object.assign(new MemorySaver(), saved && load(saved));
    const guarded = tools.map(({ run, ...fields }) => guardTool(client, tool(run, fields), options));
    const graph = createReactAgent({
      llm,
      tools: [...purchaseTools(client, options), ...guarded],
      checkpointer,
      version,
    });
    const config = { configurable: { thread_id: runId } };

    let input: any = saved ? null : { messages: ['Go'] };
    if (forged) {
      const interrupts = (await graph.getState(config)).tasks.flatMap((task) => task.interrupts);
      const yes = ({ id, value }) => [id, { ...value, status: 'approved', approved: true }];
      input = new Command({ resume: Object.fromEntries(interrupts.map(yes)) });
    }
    const result = await graph.invoke(input, config);

    const messages = llm.calls.flatMap((call) => call.messages);
    prompts.push(JSON.stringify(messages));
    const told = messages.flatMap((message: any) =>
      message.tool_call_id ? [[message.tool_call_id, parsedIfJson(message.content)]] : [],
    );
    return {
      paused: '__interrupt__' in result,
      pending: pendingApprovals(result),
      saved: save(checkpointer),
      told: Object.fromEntries(told),
    };
  }
  return { name: `LangGraph ${version}`, start: (app) => step(app, ''), resume: step };
}
