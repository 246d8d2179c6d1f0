import { agentById } from '../accounts/store.ts';
import { ownApproval } from '../approvals/verify-approval.ts';
import type { Books } from '../db/books.ts';
import type { Writer } from '../db/writer.ts';
import type { Caller } from '../kernel/origin.ts';
import { Refusal } from '../kernel/refusal.ts';
import type { ApprovalKind } from '../schemas/approvals.ts';
import { admit } from './admit.ts';

/** Every refusal at a gate is an event. One that concerns an approval joins that approval's trail. */
export async function recordRefusal(
  books: Books,
  kind: ApprovalKind,
  refusal: Refusal,
  request: { reference?: string; approvalId?: string; tool?: string; expectedTotalMinor?: number } = {},
): Promise<Refusal> {
  const agentId = books.origin.actor;
  const approval = await ownApproval(books, (refusal.evidence.approvalId as string | undefined) ?? request.approvalId);
  const { reference, tool, expectedTotalMinor } = request;
  books.record(
    `${kind}.refused`,
    {
      agentId,
      code: refusal.code,
      approvalId: approval?.id,
      reference,
      tool,
      expectedTotalMinor,
      limit: refusal.evidence.limit,
    },
    { correlationId: approval?.correlationId, test: (await books.one(agentById.of(agentId)))?.test },
  );
  return refusal;
}

/** Key, scope and address come before shape, so an agent that may not call at all hears that first. */
export function refuseMalformed(
  writer: Writer,
  caller: Caller,
  kind: ApprovalKind,
  malformed: Refusal,
): Promise<Refusal> {
  return writer.run(caller, async (books) => {
    const standing = await admit(books, caller, kind);
    return recordRefusal(books, kind, standing instanceof Refusal ? standing : malformed);
  });
}
