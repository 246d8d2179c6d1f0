import { z } from 'zod';
import type { Countersign } from './countersign.ts';
import { type Gate, gateOf, type Invocation, notRun, type Verdict } from './gated-tool.ts';
import type { ModelResult } from './model-results.ts';
import { getBudget, type PurchaseTool, placeOrder, quoteOrder, searchCatalog } from './purchase-tools.ts';

export interface PurchaseGate extends Gate {
  tool: PurchaseTool;
  pass(call: Invocation): Promise<Verdict<ModelResult>>;
}

function purchaseGate(client: Countersign, tool: PurchaseTool): PurchaseGate {
  const gate = gateOf(client, 'order', async ({ input, reference, conversationId, signal }) => {
    const { data } = placeOrder.inputSchema.safeParse(input);
    if (!data) return;
    // The quote keeps an order that needs nobody from being placed before the framework has let the call run.
    const order = { ...data, reference, conversationId };
    const { outcome } = await client.orders.quote(order, { signal });
    if (outcome === 'approval_required') await client.orders.create(order, { signal });
  });
  return {
    tool,
    approvalOf: gate.approvalOf,
    mustPause: tool.readOnly ? async () => false : gate.mustPause,
    async pass({ input, reference, conversationId, signal }) {
      // Not every framework checks the input, and the model must not be able to add a reference or an approval id.
      const { data, error } = tool.inputSchema.safeParse(input);
      if (error) {
        const message = z.prettifyError(error);
        return { ran: false, result: { status: 'refused', code: 'invalid_request', next: 'fix_request', message } };
      }
      try {
        if (tool.readOnly) return { ran: true, result: await tool.run(client, data, { signal }) };
        const approvalId = (await gate.approvalOf(reference, signal))?.approvalId;
        const order = { ...data, reference, conversationId, approvalId };
        return { ran: true, result: await tool.run(client, order, { signal }) };
      } catch (refusal) {
        return notRun(refusal);
      }
    },
  };
}

/** No tool for waiting or cancelling: the framework pauses the run instead. */
export function purchaseGates(client: Countersign): PurchaseGate[] {
  const tools: PurchaseTool[] = [searchCatalog, getBudget, quoteOrder, placeOrder as PurchaseTool];
  return tools.map((tool) => purchaseGate(client, tool));
}
