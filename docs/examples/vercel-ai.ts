// An AI SDK (6 or 7) loop that orders and sends an email, and pauses while you decide from the mail.
//   COUNTERSIGN_URL=http://localhost:8420 COUNTERSIGN_KEY=<agent key> npx tsx docs/examples/vercel-ai.ts
import { randomUUID } from 'node:crypto';
import { generateText, type ModelMessage, stepCountIs, tool } from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import { guardTool, pendingApprovals, purchaseTools, resumeMessage } from 'countersign/ai';
import { Countersign } from 'countersign/client';
import { z } from 'zod';
import { sampleOrder } from './sample-order.js';

const client = new Countersign({ url: process.env.COUNTERSIGN_URL, key: process.env.COUNTERSIGN_KEY });

const sendEmail = tool({
  description: 'Send the order to a supplier.',
  inputSchema: z.object({ to: z.string() }),
  execute: ({ to }) => `Sent to ${to}.`,
});
const tools = { ...purchaseTools(client), send_email: guardTool(client, sendEmail, { name: 'send_email' }) };

// Scripted, so that this runs with no model provider. Put your own model here.
const script = Object.entries({ place_order: await sampleOrder(client), send_email: { to: 'supplier@example.com' } });
const model = new MockLanguageModelV3({
  async doGenerate() {
    const [toolName, input] = script.shift() ?? [];
    return {
      content: toolName
        ? [{ type: 'tool-call', toolCallId: randomUUID(), toolName, input: JSON.stringify(input) }]
        : [{ type: 'text', text: 'Done.' }],
      finishReason: { unified: toolName ? 'tool-calls' : 'stop', raw: undefined },
      usage: {
        inputTokens: { total: 0, noCache: 0, cacheRead: 0, cacheWrite: 0 },
        outputTokens: { total: 0, text: 0, reasoning: 0 },
      },
      warnings: [],
    };
  },
});

const messages: ModelMessage[] = [{ role: 'user', content: 'Restock the office, then tell the supplier.' }];
for (;;) {
  const result = await generateText({ model, tools, messages, stopWhen: stepCountIs(10) });
  // Version 7 has responseMessages, and version 6 has response.messages.
  const { responseMessages, response } = result as typeof result & { responseMessages?: ModelMessage[] };
  messages.push(...(responseMessages ?? response.messages));
  if (!result.content.some(({ type }) => type === 'tool-approval-request')) break;

  const approvals = await pendingApprovals(tools, messages);
  for (const { promptMarkdown, approvalUrl } of approvals) console.log(`${promptMarkdown}\n${approvalUrl}\n`);
  await Promise.all(approvals.map(({ approvalId }) => client.approvals.wait(approvalId)));
  messages.push(resumeMessage(tools, messages));
}

for (const part of messages.flatMap((message) => (message.role === 'tool' ? message.content : []))) {
  if (part.type === 'tool-result') console.log(JSON.stringify(part.output));
}
