import assert from 'node:assert/strict';
import { setTimeout } from 'node:timers/promises';
import { ok } from '../support/api.ts';
import { invoiceLines } from './invoices.ts';
import { serveProduct } from './served-product.ts';

const expected = {
  invoices: 143,
  refusedAsInvalid: 7,
  placedAtOnce: 115,
  approvedAndResumed: 21,
  walletFallMinor: 5_896_079,
  consumedRecords: 21,
  longestApprovedInvoice: 592,
};
const openingMinor = 10_000_000;
const mailWaitMs = 30_000;

function ordersIn(file: string) {
  const invoices = new Map<string, any[]>();
  for (const { invoice, description, unitPriceMinor, quantity } of invoiceLines(file)) {
    if (!invoices.has(invoice)) invoices.set(invoice, []);
    invoices.get(invoice).push({ description, unitPriceMinor, quantity });
  }
  return [...invoices].map(([invoice, items]) => ({
    reference: `invoice-${invoice}`,
    currency: 'GBP',
    // A cancellation's total is negative too. Left as it is, that alone would get the 400.
    expectedTotalMinor: Math.abs(items.reduce((sum, line) => sum + line.unitPriceMinor * line.quantity, 0)),
    items,
  }));
}

async function mailAbout(smtp, reference: string) {
  for (const deadline = Date.now() + mailWaitMs; Date.now() < deadline; await setTimeout(10)) {
    const mail = smtp.messages.find(({ text }) => text.includes(reference));
    if (mail) return mail;
  }
  assert.fail(`No mail came about ${reference}`);
}

async function approveByMail(smtp, order) {
  const mail = await mailAbout(smtp, order.reference);
  const total = (order.expectedTotalMinor / 100).toLocaleString('en-GB', { style: 'currency', currency: 'GBP' });
  assert.ok(mail.text.includes(total) && mail.html.includes(total), `The mail shows ${total}`);
  // Gmail cuts off a longer mail, and the link could go with it.
  assert.ok(Buffer.byteLength(mail.html) < 100_000, 'The mail is short enough to be shown whole');

  const [link] = /http\S+\/review\/[\w-]+/.exec(mail.text);
  const page = await (await fetch(link)).text();
  assert.ok(page.includes(total), `The page shows ${total}`);
  for (const { description } of order.items) {
    const [upToAnEscape] = description.split(/[&<>"]/);
    assert.ok(page.includes(upToAnEscape), `The page shows ${description}`);
  }
  const body = new URLSearchParams({ decision: 'approve', confirmation: total });
  const reply = await fetch(link, { method: 'POST', body });
  assert.ok(reply.ok, await reply.text());
}

async function replay(t, orders) {
  const flags = '--name Wholesaler --email owner@example.com --currency GBP --threshold 500.00'.split(' ');
  const { api, smtp, adminKey, ownerId } = await serveProduct(t, flags);
  const admin = api(adminKey);
  ok(await admin.post('/v1/wallet/credits', { amountMinor: openingMinor, reference: 'opening' }));
  const noCaps = { unattendedLimitMinor: null, maxPendingApprovals: null, maxApprovalsPerHour: null };
  const newAgent = { name: 'Buyer', principalIds: [ownerId], mandate: { statedPrices: true, ...noCaps } };
  const agent = api(ok(await admin.post('/v1/agents', newAgent)).key);
  const auditor = api(ok(await admin.post('/v1/keys', { role: 'auditor', name: 'Auditor' })).key);

  const seen = { refusedAsInvalid: 0, placedAtOnce: 0, approvedAndResumed: 0, longestApprovedInvoice: 0 };
  for (const order of orders) {
    const reply = await agent.post('/v1/orders', order);
    if (reply.status === 400) {
      assert.match(reply.body.detail, /^items\[\d+\]\.quantity: A quantity must be at least 1/);
      seen.refusedAsInvalid++;
    } else if (reply.code === 'approval_required') {
      await approveByMail(smtp, order);
      const resumed = await agent.post('/v1/orders', { ...order, approvalId: reply.body.approvalId });
      assert.equal(resumed.status, 201, resumed.text);
      seen.approvedAndResumed++;
      seen.longestApprovedInvoice = Math.max(seen.longestApprovedInvoice, order.items.length);
    } else {
      assert.equal(reply.status, 201, reply.text);
      seen.placedAtOnce++;
    }
  }

  const records = ok(await auditor.get('/v1/decisions')).data;
  for (const { approver, method } of records) assert.deepEqual([approver, method], [ownerId, 'email_link']);
  return {
    invoices: orders.length,
    ...seen,
    walletFallMinor: openingMinor - ok(await auditor.get('/v1/wallet')).balanceMinor,
    consumedRecords: records.filter(({ status }) => status === 'consumed').length,
  };
}

/** One real day of a UK wholesaler's invoices (Online Retail, by Chen, Sain and Guo), each as a stated-price order. */
export async function checkRetailDay(file: string) {
  const teardowns = [];
  try {
    const seen = await replay({ teardown: (step) => teardowns.unshift(step) }, ordersIn(file));
    for (const [figure, value] of Object.entries(seen)) console.log(`        ${figure}: ${value}`);
    assert.deepEqual(seen, expected);
  } finally {
    for (const step of teardowns) await step();
  }
}
