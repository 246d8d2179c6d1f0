import { keyById } from '../../accounts/store.ts';
import { actionById } from '../../actions/store.ts';
import { approvalById } from '../../approvals/store.ts';
import type { AuditEvent } from '../../db/log-head.ts';
import type { AnyRow, Lookup } from '../../db/table.ts';
import { orderById, refundByReference } from '../../orders/store.ts';
import type { Keyring } from '../../signing/keyring.ts';
import {
  birthOf,
  comparableApproval,
  type Expected,
  pick,
  purchaseFaults,
  replayApproval,
  signatureOf,
  subjectFaults,
} from '../replay-approval.ts';

/** How one kind of record follows from the log. */
export interface RecordRule {
  noun: string;
  lookup: Lookup<AnyRow>;
  /** The members of an event's data that give the lookup's key. */
  key: string[];
  madeBy: string;
  changedBy: string[];
  replay(before: Expected, event: AuditEvent): Expected;
  /** The row, with any field that `replay` names and the row only implies. */
  comparable?(row: AnyRow): Expected;
  /** What is wrong with the row in itself. */
  faults?(row: AnyRow, keyring: Keyring): string[];
}

export const recordRules: RecordRule[] = [
  {
    noun: 'Decision',
    lookup: approvalById,
    key: ['approvalId'],
    madeBy: 'approval.requested',
    changedBy: ['tainted', 'approved', 'rejected', 'consumed', 'cancelled', 'expired'].map((end) => `approval.${end}`),
    replay: replayApproval,
    comparable: comparableApproval,
    faults: (approval, keyring) => [
      ...subjectFaults(approval),
      ...(signatureOf(keyring, approval) === 'invalid' ? ['is not what its signature says'] : []),
    ],
  },
  {
    noun: 'Order',
    lookup: orderById,
    key: ['orderId'],
    madeBy: 'order.placed',
    changedBy: ['order.refunded'],
    replay(before, event) {
      if ('seq' in before)
        return { ...before, refundedMinor: Number(before.refundedMinor) + Number(event.data.amountMinor) };
      const facts = pick(event.data, [
        'agentId',
        'reference',
        'totalMinor',
        'currency',
        'digest',
        'approvalId',
        'funding',
      ]);
      return { ...birthOf(event), ...facts, refundedMinor: 0 };
    },
    faults: (order) => purchaseFaults(order, order.purchase, order.totalMinor),
  },
  {
    noun: 'Refund',
    lookup: refundByReference,
    key: ['orderId', 'reference'],
    madeBy: 'order.refunded',
    changedBy: [],
    replay: (_, { seq, at, data }) => ({ seq, createdAt: at, id: data.refundId, amountMinor: data.amountMinor }),
  },
  {
    noun: 'Action',
    lookup: actionById,
    key: ['actionId'],
    madeBy: 'action.allowed',
    changedBy: ['action.succeeded', 'action.failed'],
    replay(before, event) {
      if ('seq' in before) return { ...before, outcome: event.type.split('.').at(-1) };
      const facts = pick(event.data, [
        'agentId',
        'reference',
        'tool',
        'toolKey',
        'amountMinor',
        'digest',
        'approvalId',
      ]);
      return { ...birthOf(event), ...facts, outcome: null };
    },
    comparable: (action) => ({ ...action, outcome: action.outcome?.status ?? null }),
  },
  {
    noun: 'Key',
    lookup: keyById,
    key: ['keyId'],
    madeBy: 'key.issued',
    changedBy: ['key.revoked'],
    replay: (before, { seq, at, data }) =>
      'seq' in before
        ? { ...before, revokedAt: at }
        : { seq, createdAt: at, ...pick(data, ['role', 'agentId']), revokedAt: null },
  },
];
