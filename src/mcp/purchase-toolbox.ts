import type { Tool } from '@modelcontextprotocol/server';
import type { ModelResult } from '../client/model-results.ts';
import {
  cancelApproval,
  getBudget,
  type PurchaseTool,
  type Purchasing,
  placeOrder,
  quoteOrder,
  searchCatalog,
  waitForApproval,
} from '../client/purchase-tools.ts';
import { type JsonObject, reference } from '../schemas/common.ts';
import type { OrderRequest } from '../schemas/orders.ts';
import { confirmationProperties, howToResume, splitConfirmation, usualConfirmation } from './confirmation.ts';
import { type Attempt, answerToError, answerWith, callUngated, listingOf, type Toolbox } from './toolbox.ts';

const ungated: PurchaseTool[] = [searchCatalog, getBudget, quoteOrder, waitForApproval, cancelApproval];
const resumeAdvice = howToResume(usualConfirmation);

const instructions = `Use these tools to buy things within your mandate. When place_order gives the status \
pending_confirmation, nothing has been bought: give the user the approvalUrl. ${resumeAdvice} Only a person can approve.`;

let listings: Tool[] | undefined;

function describeTools(): Tool[] {
  // MCP has no id that stays the same when a call is repeated, so the model must name each order itself.
  const naming = 'Your own name for this order, new for each purchase. Send the same one to retry or to confirm.';
  const inputSchema = placeOrder.inputSchema.extend({ reference: reference.describe(naming) });
  const order = listingOf({ ...placeOrder, inputSchema });
  Object.assign(order.inputSchema.properties as object, confirmationProperties(usualConfirmation));
  return ungated.map(listingOf).toSpliced(3, 0, order);
}

/** The gate checks the order's shape itself, so that a malformed one is in the log, as it is over HTTP. */
async function order(client: Purchasing, input: JsonObject, attempt: Attempt): Promise<ModelResult> {
  const { params, approvalId = attempt.approvalId } = splitConfirmation(input, usualConfirmation);
  return placeOrder.run(client, { ...params, approvalId } as OrderRequest, { signal: attempt.signal });
}

/** The six purchase tools, over the SDK's client or over the use cases of this process. */
export function purchaseToolbox(client: Purchasing): Toolbox {
  return {
    instructions,
    approvals: client.approvals,
    list: () => (listings ??= describeTools()),
    call(name, input, attempt) {
      const tool = ungated.find((one) => one.name === name);
      const result =
        name === placeOrder.name ? order(client, input, attempt) : tool && callUngated(tool, client, input, attempt);
      return result?.then(answerWith, (error) => answerToError(error, resumeAdvice));
    },
  };
}
