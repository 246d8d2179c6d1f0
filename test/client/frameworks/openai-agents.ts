import { Agent, RunState, run, setTracingDisabled, tool } from '@openai/agents';
import { assistantMessage, functionCall, modelResponder, ScriptedModel } from '@openai/agents/testing';
import { guardTool, pendingApprovals, purchaseTools } from '../../../src/client/openai-agents.ts';
import { type App, type Framework, parsedIfJson } from './framework.ts';

setTracingDisabled(true);

async function step({ client, tools, calls, runId, prompts, ...app }: App, saved: string, forged?: boolean) {
  const responder = modelResponder(({ request }) =>
    request.input.length > 1
      ? [assistantMessage('Done')]
      : calls.map(({ id, name, args }) => functionCall(name, { ...args }, { callId: id })),
  );
  const model = new ScriptedModel([responder, responder]);
  const options = { ...app.options, runId: (context) => context.runId };
  const guarded = tools.map(({ name, schema, run }) =>
    guardTool(client, tool({ name, description: name, parameters: schema, execute: run }), options),
  );
  const agent = new Agent({ name: 'Buyer', model, tools: [...purchaseTools(client, options), ...guarded] });

  const state = saved ? await RunState.fromString(agent, saved) : undefined;
  if (forged) for (const interruption of state.getInterruptions()) state.approve(interruption);
  const result = await (state ? run(agent, state) : run(agent, 'Go', { context: { runId } }));

  prompts.push(JSON.stringify(model.calls));
  const told = model.calls
    .flatMap(({ request }) => request.input as any[])
    .flatMap((item) => (item.type === 'function_call_result' ? [[item.callId, parsedIfJson(item.output.text)]] : []));
  return {
    paused: result.interruptions.length > 0,
    pending: await pendingApprovals(result),
    saved: result.state.toString(),
    told: Object.fromEntries(told),
  };
}

export const openAiAgents: Framework = { name: 'OpenAI Agents', start: (app) => step(app, ''), resume: step };
