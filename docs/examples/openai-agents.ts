// An OpenAI Agents run that orders and sends an email, and pauses while you decide from the mail.
//   COUNTERSIGN_URL=http://localhost:8420 COUNTERSIGN_KEY=<agent key> npx tsx docs/examples/openai-agents.ts
import { randomUUID } from 'node:crypto';
import { Agent, RunState, run, setTracingDisabled, tool } from '@openai/agents';
import { assistantMessage, functionCall, ScriptedModel } from '@openai/agents/testing';
import { Countersign } from 'countersign/client';
import { guardTool, pendingApprovals, purchaseTools } from 'countersign/openai-agents';
import { z } from 'zod';
import { sampleOrder } from './sample-order.js';

setTracingDisabled(true);
const client = new Countersign({ url: process.env.COUNTERSIGN_URL, key: process.env.COUNTERSIGN_KEY });

const sendEmail = tool({
  name: 'send_email',
  description: 'Send the order to a supplier.',
  parameters: z.object({ to: z.string() }),
  execute: ({ to }) => `Sent to ${to}.`,
});

// Scripted, so that this runs with no model provider. Name your own model here.
const model = new ScriptedModel([
  [functionCall('place_order', await sampleOrder(client), { callId: randomUUID() })],
  [functionCall('send_email', { to: 'supplier@example.com' }, { callId: randomUUID() })],
  [assistantMessage('Done.')],
]);

const agent = new Agent({ name: 'Buyer', model, tools: [...purchaseTools(client), guardTool(client, sendEmail)] });

let result = await run(agent, 'Restock the office, then tell the supplier.');
while (result.interruptions.length > 0) {
  // Store this text, and another process can take the run up.
  const saved = result.state.toString();
  const approvals = await pendingApprovals(result);
  for (const { promptMarkdown, approvalUrl } of approvals) console.log(`${promptMarkdown}\n${approvalUrl}\n`);
  await Promise.all(approvals.map(({ approvalId }) => client.approvals.wait(approvalId)));
  result = await run(agent, await RunState.fromString(agent, saved));
}

for (const item of result.newItems) if (item.type === 'tool_call_output_item') console.log(item.output);
