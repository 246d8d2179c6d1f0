// Pays once for each order, and only on a verified `order.placed` webhook. See docs/webhooks.md.
//   COUNTERSIGN_URL=http://localhost:8420 COUNTERSIGN_KEY=<auditor key> WEBHOOK_SECRET=<whsec_…> \
//     npx tsx docs/examples/fulfilment.ts
import { randomUUID } from 'node:crypto';
import { link, mkdir, rm, writeFile } from 'node:fs/promises';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { Countersign, type OrderView, VerificationError, verifyWebhook } from 'countersign/client';

const { COUNTERSIGN_URL, COUNTERSIGN_KEY, WEBHOOK_SECRET, PAYMENTS_DIR = 'payments', PORT = '8421' } = process.env;
if (!WEBHOOK_SECRET) throw new Error('Set WEBHOOK_SECRET to the secret that came with the webhook.');
const secret = WEBHOOK_SECRET;
const client = new Countersign({ url: COUNTERSIGN_URL, key: COUNTERSIGN_KEY });
const largestBodyBytes = 1024 * 1024;

// A file stands in for your payment provider. Give the provider the order's id as its idempotency key: "look, then
// pay" would pay twice after a crash between the two, or when a repeat arrives while the first is still running.
async function payOnce({ id, totalMinor, refundedMinor, currency, merchant, recipient, items }: OrderView) {
  const payment = { amountMinor: totalMinor - refundedMinor, currency, merchant, recipient, items };
  const draft = join(PAYMENTS_DIR, `${randomUUID()}.draft`);
  await writeFile(draft, JSON.stringify(payment), { flush: true });
  try {
    // Creates the whole file in one step, and fails if it exists.
    await link(draft, join(PAYMENTS_DIR, `${id}.json`));
    console.log(`Paid ${id}`);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
  } finally {
    await rm(draft);
  }
}

async function receive(request: IncomingMessage): Promise<number> {
  if (!(Number(request.headers['content-length']) <= largestBodyBytes)) return 413;
  const event = verifyWebhook(await buffer(request), request.headers, secret);
  // The whole name, because a test agent's order is `test.order.placed`.
  if (event.type !== 'order.placed') return 204;
  // The event holds no merchant, recipient or items, so read the order.
  const order = await client.orders.get(event.data.orderId as string);
  if (order.refundedMinor < order.totalMinor) await payOnce(order);
  return 204;
}

await mkdir(PAYMENTS_DIR, { recursive: true });
const server = createServer(async (request, response) => {
  // Answer 2xx only once the payment is safe. After any other answer, Countersign sends the event again.
  response.statusCode = await receive(request).catch((error) => {
    console.error(String(error));
    return error instanceof VerificationError ? 401 : 500;
  });
  response.end();
}).listen(Number(PORT), '127.0.0.1', () => {
  console.log(`Listening at http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
});
