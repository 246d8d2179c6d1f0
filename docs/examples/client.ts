// An order and a risky call with no framework. Each waits while you decide from the mail.
//   COUNTERSIGN_URL=http://localhost:8420 COUNTERSIGN_KEY=<agent key> npx tsx docs/examples/client.ts
import { randomUUID } from 'node:crypto';
import { type ApprovalView, Countersign, CountersignError } from 'countersign/client';
import { sampleOrder } from './sample-order.js';

const client = new Countersign({ url: process.env.COUNTERSIGN_URL, key: process.env.COUNTERSIGN_KEY });

function onApprovalRequired({ promptMarkdown, approvalUrl }: ApprovalView): void {
  console.log(`${promptMarkdown}\n${approvalUrl}\n`);
}

const sendEmail = client.guard('send_email', ({ to }: { to: string }) => `Sent to ${to}.`, { onApprovalRequired });

try {
  const order = { reference: randomUUID(), ...(await sampleOrder(client)) };
  const { id } = await client.orders.place(order, { onApprovalRequired });
  console.log(`Order ${id} was placed.`);
  console.log(await sendEmail({ to: 'supplier@example.com' }));
} catch (error) {
  if (!(error instanceof CountersignError)) throw error;
  console.log(`${error.code}: ${error.message}`);
}
