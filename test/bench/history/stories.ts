import assert from 'node:assert/strict';
import { createAuthenticator } from '../../../src/accounts/authentication.ts';
import { requestAction } from '../../../src/actions/decide-action.ts';
import { decideApproval } from '../../../src/approvals/decide-approval.ts';
import { approvalById } from '../../../src/approvals/store.ts';
import { newId } from '../../../src/kernel/ids.ts';
import { type Caller, newOrigin } from '../../../src/kernel/origin.ts';
import { Refusal } from '../../../src/kernel/refusal.ts';
import { placeOrder } from '../../../src/orders/place-order.ts';
import type { Decision } from '../../../src/schemas/approvals.ts';
import type { Services } from '../../../src/services.ts';
import { kitOrder, largeParams, largeQuantity, smallOrder } from '../contenders/purchase.ts';
import { buyTool } from '../product/account.ts';
import { accepted } from '../product/in-process.ts';
import type { Cast } from './cast.ts';

/**
 * Each story leaves one order by the buyer and one decision record. Eight in ten are an approved order. In the rest the
 * order is small and the decision is on the assistant's action: half are rejected, and the deputy decides a very few.
 */
export async function storyTeller(services: Services, cast: Cast): Promise<(index: number) => Promise<void>> {
  const buyer = await callerFor(services, cast.agentKey);
  const assistant = await callerFor(services, cast.assistantKey);

  async function decide(asked: unknown, personId: string, decision: Decision): Promise<string> {
    assert(asked instanceof Refusal && asked.code === 'approval_required', 'A request should have needed approval.');
    const approvalId = asked.evidence.approvalId as string;
    const reason = decision === 'rejected' ? 'Not this month' : undefined;
    const verdict = { approvalId, personId, decision, reason, method: 'email_link' } as const;
    const decided = await services.writer.run(
      newOrigin(cast.accountId, personId),
      (books) => decideApproval(books, services.keyring, verdict),
      { wants: [approvalById.of(approvalId)] },
    );
    accepted(decided);
    return approvalId;
  }

  async function approvedOrder(quantity: number): Promise<void> {
    const order = kitOrder(quantity);
    const approvalId = await decide(await placeOrder(services, buyer(), order), cast.ownerId, 'approved');
    accepted(await placeOrder(services, buyer(), { ...order, approvalId }));
  }

  async function decidedAction(personId: string, decision: Decision): Promise<void> {
    const params = largeParams();
    const action = { reference: params.reference, tool: buyTool, params };
    const approvalId = await decide(await requestAction(services, assistant(), action), personId, decision);
    if (decision === 'approved') accepted(await requestAction(services, assistant(), { ...action, approvalId }));
  }

  return async (index) => {
    if (index % 10 < 8) return approvedOrder(largeQuantity + (index % 997));
    await Promise.all([
      decidedAction(index % 10_000 === 8 ? cast.deputyId : cast.ownerId, index % 10 === 8 ? 'approved' : 'rejected'),
      placeOrder(services, buyer(), smallOrder()).then(accepted),
    ]);
  };
}

async function callerFor({ db }: Services, key: string): Promise<() => Caller> {
  const identity = await createAuthenticator(db).check(key);
  assert(identity);
  return () => ({ ...identity, address: '127.0.0.1', correlationId: newId('cor') });
}
