import type { Knex } from 'knex';
import { statusAt } from '../approvals/status.ts';
import { type Approval, approvals } from '../approvals/store.ts';
import { decisionRecordOf } from '../approvals/view.ts';
import type { Table } from '../db/table.ts';
import type { Instant } from '../kernel/time.ts';
import { type Order, orders, orderView } from '../orders/store.ts';
import { entryView, type WalletEntry, walletEntries } from '../wallet/store.ts';
import { type Selection, whereDecision, whereEntry, whereOrder } from './conditions.ts';
import { type Cell, decimal } from './spreadsheet.ts';

export interface Setting {
  publicUrl: string;
  currency: string;
  now: Instant;
  dateOf(instant: Instant): string;
}

/** One kind of record, as it is exported. */
export interface Sheet<Row> {
  table: Table<Row>;
  /** SQL for the size of a row's one large column. */
  bulk: string;
  where(query: Knex.QueryBuilder, selection: Selection): Knex.QueryBuilder;
  /** A line of JSON Lines, which is what the API gives for the same record. */
  view(row: Row, setting: Setting): object;
  columns: Record<string, (row: Row, setting: Setting) => Cell>;
}

export const decisionSheet: Sheet<Approval> = {
  table: approvals,
  bulk: 'octet_length(cast(subject as text))',
  where: whereDecision,
  view: (approval, { publicUrl, now }) => decisionRecordOf(approval, publicUrl, now),
  columns: {
    approvalId: ({ id }) => id,
    date: ({ createdAt }, { dateOf }) => dateOf(createdAt),
    kind: ({ kind }) => kind,
    test: ({ test }) => test,
    status: (approval, { now }) => statusAt(approval, now),
    decision: ({ decision }) => decision,
    agentName: ({ agentName }) => agentName,
    approverName: ({ approverName }) => approverName,
    reference: ({ reference }) => reference,
    currency: ({ currency }) => currency,
    amount: ({ amountMinor }) => decimal(amountMinor),
    amountMinor: ({ amountMinor }) => amountMinor,
    charged: ({ chargedMinor }) => decimal(chargedMinor),
    chargedMinor: ({ chargedMinor }) => chargedMinor,
    merchant: ({ kind, subject }) => (kind === 'order' ? subject.merchant : null),
    tool: ({ kind, subject }) => (kind === 'action' ? subject.tool : null),
    triggers: ({ triggers }) => triggers.join(' '),
    method: ({ method }) => method,
    reason: ({ reason }) => reason,
    cancelCause: ({ cancelCause }) => cancelCause,
    createdAt: ({ createdAt }) => createdAt,
    decidedAt: ({ decidedAt }) => decidedAt,
    consumedAt: ({ consumedAt }) => consumedAt,
    expiresAt: ({ expiresAt }) => expiresAt,
    agentId: ({ agentId }) => agentId,
    approver: ({ approver }) => approver,
    orderId: ({ kind, consumedBy }) => (kind === 'order' ? consumedBy : null),
    actionId: ({ kind, consumedBy }) => (kind === 'action' ? consumedBy : null),
    correlationId: ({ correlationId }) => correlationId,
    digest: ({ digest }) => digest,
  },
};

function walletEffectOf({ funding, totalMinor, refundedMinor }: Order): number {
  return funding === 'wallet' ? refundedMinor - totalMinor : 0;
}

export const orderSheet: Sheet<Order> = {
  table: orders,
  bulk: 'octet_length(cast(purchase as text))',
  where: whereOrder,
  view: orderView,
  columns: {
    orderId: ({ id }) => id,
    date: ({ createdAt }, { dateOf }) => dateOf(createdAt),
    test: ({ test }) => test,
    funding: ({ funding }) => funding,
    reference: ({ reference }) => reference,
    merchant: ({ purchase }) => purchase.merchant,
    recipient: ({ purchase }) => purchase.recipient,
    currency: ({ currency }) => currency,
    total: ({ totalMinor }) => decimal(totalMinor),
    totalMinor: ({ totalMinor }) => totalMinor,
    tax: ({ purchase }) => decimal(purchase.taxMinor),
    taxMinor: ({ purchase }) => purchase.taxMinor,
    shipping: ({ purchase }) => decimal(purchase.shippingMinor),
    shippingMinor: ({ purchase }) => purchase.shippingMinor,
    refunded: ({ refundedMinor }) => decimal(refundedMinor),
    refundedMinor: ({ refundedMinor }) => refundedMinor,
    walletEffect: (order) => decimal(walletEffectOf(order)),
    walletEffectMinor: walletEffectOf,
    lines: ({ purchase }) => purchase.items.length,
    note: ({ purchase }) => purchase.note,
    createdAt: ({ createdAt }) => createdAt,
    agentId: ({ agentId }) => agentId,
    approvalId: ({ approvalId }) => approvalId,
    correlationId: ({ correlationId }) => correlationId,
    digest: ({ digest }) => digest,
  },
};

export const ledgerSheet: Sheet<WalletEntry> = {
  table: walletEntries,
  bulk: '0',
  where: whereEntry,
  view: (entry, { currency }) => entryView(entry, currency),
  columns: {
    entryId: ({ id }) => id,
    date: ({ createdAt }, { dateOf }) => dateOf(createdAt),
    type: ({ type }) => type,
    reference: ({ reference }) => reference,
    currency: (_, { currency }) => currency,
    amount: ({ amountMinor }) => decimal(amountMinor),
    amountMinor: ({ amountMinor }) => amountMinor,
    balance: ({ balanceMinor }) => decimal(balanceMinor),
    balanceMinor: ({ balanceMinor }) => balanceMinor,
    createdAt: ({ createdAt }) => createdAt,
    orderId: ({ orderId }) => orderId,
  },
};
