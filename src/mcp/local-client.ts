import { cancelOwnApproval } from '../approvals/cancel-approval.ts';
import { waitForApproval } from '../approvals/read-approvals.ts';
import type { Approval } from '../approvals/store.ts';
import { approvalView } from '../approvals/view.ts';
import { searchCatalog } from '../catalog/search-catalog.ts';
import type { Purchasing } from '../client/purchase-tools.ts';
import { refuseMalformed } from '../gate/record-refusal.ts';
import { refusalFor } from '../http/envelope.ts';
import type { Caller } from '../kernel/origin.ts';
import { Refusal } from '../kernel/refusal.ts';
import { validate } from '../kernel/validate.ts';
import { budgetOf } from '../mandates/budget.ts';
import { placeOrder, quoteOrder } from '../orders/place-order.ts';
import type { ApprovalView } from '../schemas/approvals.ts';
import { orderRequest } from '../schemas/orders.ts';
import type { Services } from '../services.ts';
import { orThrow } from './toolbox.ts';

/** What the SDK's client does over HTTP, done by calling the use cases of this process. */
export function localClient(services: Services, caller: Caller): Purchasing {
  const { db, writer, config, clock, log } = services;
  const { correlationId } = caller;

  function settled<Result>(work: Promise<Result | Refusal>): Promise<Result> {
    return work.then(
      (result) => orThrow(result, correlationId),
      (error) => orThrow<Result>(refusalFor(error, log, correlationId), correlationId),
    );
  }

  async function viewed(work: Promise<Approval | Refusal>): Promise<ApprovalView> {
    return approvalView(await settled(work), config.publicUrl, clock.now());
  }

  return {
    me: () => settled(writer.preview(caller, (books) => budgetOf(books, caller.actor))),
    catalog: { list: (query) => settled(searchCatalog(db, caller.accountId, query)) },
    orders: {
      quote: (order) => settled(quoteOrder(services, caller, order)),
      create(input) {
        const order = validate(orderRequest, input);
        if (order instanceof Refusal) return settled<never>(refuseMalformed(writer, caller, 'order', order));
        return settled(placeOrder(services, caller, order));
      },
    },
    approvals: {
      get: (id, { wait = 0, signal } = {}) => viewed(waitForApproval(services, caller, id, wait, signal)),
      cancel: (id) => viewed(writer.run(caller, (books) => cancelOwnApproval(books, caller, id))),
    },
  };
}
