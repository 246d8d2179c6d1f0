import { AIMessage } from '@langchain/core/messages';
import { fakeModel } from '@langchain/core/testing';
import { tool as langChainTool } from '@langchain/core/tools';
import { MemorySaver } from '@langchain/langgraph';
import { createReactAgent } from '@langchain/langgraph/prebuilt';
import { Agent, tool as openAiTool, run, setTracingDisabled } from '@openai/agents';
import { assistantMessage, functionCall, ScriptedModel } from '@openai/agents/testing';
import t from 'tap';
import { z } from 'zod';
import * as forAi from '../../src/client/ai.ts';
import { ConnectionError, Countersign } from '../../src/client/index.ts';
import * as forLangGraph from '../../src/client/langgraph.ts';
import * as forOpenAi from '../../src/client/openai-agents.ts';
import { startWithTools } from '../support/chat.ts';
import { drop, startNetwork } from './network.ts';

process.env.LANGSMITH_TRACING = process.env.LANGCHAIN_TRACING_V2 = 'false';
setTracingDisabled(true);

const world = await startWithTools(t);
const network = await startNetwork(t, world.url);
const client = new Countersign({ url: network.url, key: world.agent.key, retries: 0 });
const schema = z.object({});

function graphOf(llm, tools) {
  const guarded = tools.map((tool) => forLangGraph.guardTool(client, tool));
  return createReactAgent({ llm, tools: guarded, checkpointer: new MemorySaver() });
}

t.test('LangGraph: no call is left running behind a paused graph', async (t) => {
  const finished = [];
  async function slowNote() {
    // Outlasts its neighbour's whole trip to the gate.
    while ((await client.approvals.list({ status: 'pending' })).data.length === 0);
    await client.me();
    finished.push('note');
  }
  const calls = ['ticket', 'note'].map((name) => ({ name, args: {} }));
  const graph = graphOf(fakeModel().respondWithTools(calls), [
    langChainTool(() => finished.push('ticket'), { name: 'ticket', schema }),
    langChainTool(slowNote, { name: 'note', schema }),
  ]);
  const config = { configurable: { thread_id: 'siblings' } };
  await graph.invoke({ messages: ['Go'] }, config);
  t.strictSame(finished, ['note']);
  t.match(forLangGraph.pendingApprovals(await graph.getState(config)), [{ tool: 'ticket' }]);
});

t.test('LangGraph: a call id may repeat or be very long, and a tool keeps its artifact', async (t) => {
  const llm = fakeModel();
  for (const id of ['call_0', 'call_0', 'x'.repeat(1000)]) llm.respondWithTools([{ id, name: 'search', args: {} }]);
  const responseFormat = 'content_and_artifact';
  const search = langChainTool(() => ['Found', { rows: 3 }], { name: 'search', schema, responseFormat });
  const guarded = forLangGraph.guardTool(client, search);
  const answers = [];
  for (const _ of [1, 2, 3]) {
    const message = await llm.invoke('Go');
    const config = { configurable: { thread_id: 'ids' }, state: { messages: [message] } };
    answers.push(await guarded.invoke(message.tool_calls[0], config));
  }
  t.match(answers, Array(3).fill({ content: 'Found', artifact: { rows: 3 } }));
  const call = { type: 'tool_call', id: 'call_1', name: 'search', args: {} } as const;
  await t.rejects(guarded.invoke(call), { message: 'thread_id' });
  await t.rejects(guarded.invoke({}, { configurable: { thread_id: 'ids' } }), { message: 'whole tool call' });
});

t.test('promise 1, fail closed: LangGraph runs nothing while Countersign is away', async (t) => {
  const llm = fakeModel()
    .respondWithTools([{ name: 'note', args: {} }])
    .respond(new AIMessage('Done'));
  const graph = graphOf(llm, [langChainTool(() => t.fail('it ran'), { name: 'note', schema })]);
  network.faults.push(drop);
  const { messages } = await graph.invoke({ messages: ['Go'] }, { configurable: { thread_id: 'outage' } });
  t.match(JSON.parse(messages[2].text), { status: 'unreachable', next: 'escalate' });
});

t.test('OpenAI Agents: an outage leaves a paused run whole, and a tool may have an output schema', async (t) => {
  const outputSchema = z.object({ id: z.number() });
  const ticket = openAiTool({
    name: 'ticket',
    description: '',
    parameters: schema,
    outputSchema,
    execute: () => ({ id: 7 }),
  });
  const calls = ['yes', 'no'].map((callId) => functionCall('ticket', {}, { callId }));
  const model = new ScriptedModel([calls, [assistantMessage('Done')]]);
  const agent = new Agent({ name: 'Helper', model, tools: [forOpenAi.guardTool(client, ticket)] });
  const paused = await run(agent, 'Go');
  const [yes, no] = await forOpenAi.pendingApprovals(paused);
  await world.approve(yes.approvalId);
  await world.reject(no.approvalId);

  network.faults.push(drop, drop);
  await t.rejects(run(agent, paused.state), { error: ConnectionError });
  network.faults.length = 0;
  const { newItems, finalOutput } = await run(agent, paused.state);
  t.equal(finalOutput, 'Done');
  const outputs = newItems.flatMap((item) => (item.type === 'tool_call_output_item' ? [item.output] : []));
  t.match(outputs, [{ id: 7 }, 'approval_rejected']);
});

t.test("AI SDK: resumeMessage leaves another tool's request unanswered", async (t) => {
  const tools = { ...forAi.purchaseTools(client), wipe: { inputSchema: schema, needsApproval: true } };
  const content = ['place_order', 'wipe'].flatMap((toolName) => [
    { type: 'tool-call', toolCallId: toolName, toolName, input: {} },
    { type: 'tool-approval-request', toolCallId: toolName, approvalId: `for-${toolName}` },
  ]);
  t.strictSame(forAi.resumeMessage(tools, [{ role: 'assistant', content } as any]).content, [
    { type: 'tool-approval-response', approvalId: 'for-place_order', approved: true },
  ]);
});

t.test('AI SDK: a streaming tool runs to its end, and toModelOutput never gets a refusal', async (t) => {
  const original = {
    inputSchema: schema,
    async *execute() {
      yield { text: 'Saving' };
      yield { text: 'Saved' };
    },
    toModelOutput: ({ output }) => ({ type: 'text', value: output.text.toUpperCase() }),
  } as any;
  t.throws(() => forAi.guardTool(client, original), { message: "tool's name" });
  t.throws(() => forAi.guardTool(client, { name: 'note', inputSchema: schema }), { message: 'no execute function' });
  const note: any = forAi.guardTool(client, { ...original, name: 'note' });
  const told = async () => note.toModelOutput({ output: await note.execute({}, { toolCallId: 'once', messages: [] }) });
  t.strictSame(await told(), { type: 'text', value: 'SAVED' });
  t.match(await told(), { type: 'json', value: { status: 'already_ran' } });
});

t.test('AI SDK: a call id that an earlier turn used is a new call', async (t) => {
  const note: any = forAi.guardTool(client, { name: 'note', inputSchema: schema, execute: () => 'Saved' });
  const earlier = { role: 'tool', content: [{ type: 'tool-result', toolCallId: 'call_0' }] };
  for (const messages of [[], [earlier], [earlier, earlier]]) {
    t.equal(await note.execute({}, { toolCallId: 'call_0', messages }), 'Saved');
  }
});

t.test('a go-ahead that was got for one input does not run another', async (t) => {
  const note: any = forAi.guardTool(client, { name: 'note', inputSchema: z.any(), execute: ({ text }) => text });
  const context = { toolCallId: 'held', messages: [] };
  t.equal(await note.needsApproval({ text: 'shown' }, context), false);
  t.match(await note.execute({ text: 'swapped' }, context), { code: 'reference_conflict' });
  t.equal(await note.execute({ text: 'shown' }, context), 'shown');
});

const withDefault = z.object({ id: z.string(), permanent: z.boolean().default(true), note: z.string().optional() });

t.test('promise 4, what was shown is what runs: LangGraph shows defaults, and no ignored argument', async (t) => {
  const llm = fakeModel().respondWithTools([{ name: 'ticket', args: { id: '1', dryRun: true } }]);
  const graph = graphOf(llm, [langChainTool(() => t.fail('it ran'), { name: 'ticket', schema: withDefault })]);
  const paused = await graph.invoke({ messages: ['Go'] }, { configurable: { thread_id: 'defaults' } });
  t.strictSame(forLangGraph.pendingApprovals(paused)[0].params, { id: '1', permanent: true });
});

t.test('promise 4, what was shown is what runs: OpenAI Agents refuses what it would change later', async (t) => {
  const ticket = openAiTool({ name: 'ticket', description: '', parameters: withDefault, execute: () => t.fail('ran') });
  async function call(callId, args) {
    const model = new ScriptedModel([[functionCall('ticket', args, { callId })], [assistantMessage('Done')]]);
    const result = await run(new Agent({ name: 'Helper', model, tools: [forOpenAi.guardTool(client, ticket)] }), 'Go');
    const told: any = result.newItems.find((item) => item.type === 'tool_call_output_item');
    return told ? JSON.parse(told.output) : (await forOpenAi.pendingApprovals(result))[0].params;
  }
  t.match(await call('defaulted', { id: '1' }), { next: 'fix_request', errors: [{ path: 'permanent' }] });
  t.match(await call('decoy', { id: '1', permanent: true, dryRun: true }), { errors: [{ message: 'dryRun' }] });
  t.strictSame(await call('whole', { id: '1', permanent: false }), { id: '1', permanent: false });
});
