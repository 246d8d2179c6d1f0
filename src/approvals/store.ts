import { Table } from '../db/table.ts';
import type { Instant } from '../kernel/time.ts';
import type { ToolCall } from '../schemas/actions.ts';
import type { ApprovalStatus, CancelCause, Decision, Method, Trigger } from '../schemas/approvals.ts';
import type { Purchase } from '../schemas/orders.ts';
import { isOpen } from './status.ts';

/** What a gate asks about, frozen when it asks. This module shows it and never interprets it. */
export type Subject = { kind: 'order'; subject: Purchase } | { kind: 'action'; subject: ToolCall };

interface ApprovalFields {
  id: string;
  accountId: string;
  seq: number;
  agentId: string;
  test: boolean;
  reference: string;
  /** As last written. Use `statusAt`, since the deadline holds before any sweep. */
  status: ApprovalStatus;
  decision: Decision | null;
  approver: string | null;
  amountMinor: number | null;
  currency: string;
  correlationId: string;
  conversationId: string | null;
  /** The key of the host that may decide it. Such an approval sends no mail. */
  hostId: string | null;
  createdAt: Instant;
  expiresAt: Instant;
  digest: string;
  previousAmountMinor: number | null;
  thresholdMinor: number;
  triggers: Trigger[];
  agentName: string;
  approverName: string | null;
  method: Method | null;
  reason: string | null;
  decidedAt: Instant | null;
  cancelCause: CancelCause | null;
  replacedBy: string | null;
  consumedAt: Instant | null;
  /** The order or action. */
  consumedBy: string | null;
  chargedMinor: number | null;
  signedApproval: string | null;
  assertion: object | null;
  /** What a rejection would hold against the agent's later requests. */
  marks: string[];
}

/** The decision record. */
export type Approval = ApprovalFields & Subject;

export const approvals = new Table<Approval>({
  name: 'approvals',
  primaryKey: ['id'],
  columns: {
    id: 'text',
    accountId: 'text',
    seq: 'integer',
    agentId: 'text',
    kind: 'text',
    test: 'boolean',
    reference: 'text',
    status: 'text',
    decision: 'text',
    approver: 'text',
    amountMinor: 'integer',
    currency: 'text',
    correlationId: 'text',
    conversationId: 'text',
    hostId: 'text',
    createdAt: 'text',
    expiresAt: 'text',
    digest: 'text',
    previousAmountMinor: 'integer',
    thresholdMinor: 'integer',
    triggers: 'json',
    agentName: 'text',
    approverName: 'text',
    method: 'text',
    reason: 'text',
    decidedAt: 'text',
    cancelCause: 'text',
    replacedBy: 'text',
    consumedAt: 'text',
    consumedBy: 'text',
    chargedMinor: 'integer',
    signedApproval: 'text',
    assertion: 'json',
    subject: 'json',
    marks: 'json',
  },
  mutable: [
    'status',
    'decision',
    'approver',
    'approverName',
    'method',
    'reason',
    'decidedAt',
    'cancelCause',
    'replacedBy',
    'consumedAt',
    'consumedBy',
    'chargedMinor',
    'signedApproval',
    'assertion',
    'triggers',
    'subject',
  ],
  amendable: true,
  remembered: ({ status }) => isOpen(status),
});

export const approvalById = approvals.lookup({ by: ['id'] });
export const latestForReference = approvals.lookup({
  by: ['accountId', 'reference', 'agentId', 'kind'],
  latest: 'seq',
});
/** Its rows have `id` and `expiresAt` only. */
export const pendingOfAgent = approvals.lookup({
  by: ['agentId'],
  where: { status: 'pending' },
  only: ['id', 'expiresAt'],
});
export const pendingInConversation = approvals.lookup({ by: ['conversationId'], where: { status: 'pending' } });

export interface Rejection {
  agentId: string;
  mark: string;
  rejectedAt: Instant;
}

export const rejections = new Table<Rejection>({
  name: 'rejections',
  primaryKey: ['agentId', 'mark'],
  columns: { agentId: 'text', mark: 'text', rejectedAt: 'text' },
  mutable: ['rejectedAt'],
});

export const rejectionOfMark = rejections.lookup({ by: ['agentId', 'mark'] });
export const latestRejection = rejections.lookup({ by: ['agentId'], latest: 'rejectedAt' });
