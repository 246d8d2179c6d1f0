// A LangGraph agent that orders and sends an email, and pauses while you decide from the mail.
//   COUNTERSIGN_URL=http://localhost:8420 COUNTERSIGN_KEY=<agent key> npx tsx docs/examples/langgraph.ts
import { randomUUID } from 'node:crypto';
import { AIMessage } from '@langchain/core/messages';
import { fakeModel } from '@langchain/core/testing';
import { tool } from '@langchain/core/tools';
import { MemorySaver } from '@langchain/langgraph';
import { createReactAgent } from '@langchain/langgraph/prebuilt';
import { Countersign } from 'countersign/client';
import { guardTool, pendingApprovals, purchaseTools } from 'countersign/langgraph';
import { z } from 'zod';
import { sampleOrder } from './sample-order.js';

const client = new Countersign({ url: process.env.COUNTERSIGN_URL, key: process.env.COUNTERSIGN_KEY });

const sendEmail = tool(({ to }) => `Sent to ${to}.`, {
  name: 'send_email',
  description: 'Send the order to a supplier.',
  schema: z.object({ to: z.string() }),
});

// Scripted, so that this runs with no model provider. Put your own chat model here.
const llm = fakeModel()
  .respondWithTools([{ name: 'place_order', args: await sampleOrder(client) }])
  .respondWithTools([{ name: 'send_email', args: { to: 'supplier@example.com' } }])
  .respond(new AIMessage('Done.'));

const agent = createReactAgent({
  llm,
  tools: [...purchaseTools(client), guardTool(client, sendEmail)],
  checkpointer: new MemorySaver(),
  version: 'v2',
});

const config = { configurable: { thread_id: randomUUID() } };
let result = await agent.invoke({ messages: ['Restock the office, then tell the supplier.'] }, config);
while ('__interrupt__' in result) {
  const approvals = pendingApprovals(result);
  for (const { promptMarkdown, approvalUrl } of approvals) console.log(`${promptMarkdown}\n${approvalUrl}\n`);
  await Promise.all(approvals.map(({ approvalId }) => client.approvals.wait(approvalId)));
  result = await agent.invoke(null, config);
}

for (const message of result.messages) if (message.type === 'tool') console.log(message.text);
