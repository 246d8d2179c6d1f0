import { logHeads } from '../db/log-head.ts';
import type { Reader } from '../db/session.ts';
import { Table } from '../db/table.ts';
import type { Instant } from '../kernel/time.ts';

export interface Webhook {
  id: string;
  accountId: string;
  seq: number;
  url: string;
  types: string[];
  paused: boolean;
  /** The secret is derived from this and the keys file, so the database alone cannot sign a delivery. */
  secretId: string;
  previousSecret: { secretId: string; expiresAt: Instant } | null;
  createdAt: Instant;
}

export const webhooks = new Table<Webhook>({
  name: 'webhooks',
  primaryKey: ['id'],
  columns: {
    id: 'text',
    accountId: 'text',
    seq: 'integer',
    url: 'text',
    types: 'json',
    paused: 'boolean',
    secretId: 'text',
    previousSecret: 'json',
    createdAt: 'text',
  },
  mutable: ['url', 'types', 'paused', 'secretId', 'previousSecret'],
});

export const webhookById = webhooks.lookup({ by: ['id'] });
export const webhooksOfAccount = webhooks.lookup({ by: ['accountId'] });

/** An endpoint's place in its account's log. The log is the queue, so a webhook adds nothing to an order's commit. */
export interface Cursor {
  webhookId: string;
  accountId: string;
  nextSeq: number;
  /** Nothing is sent before this. */
  dueAt: Instant;
  leaseId: string | null;
  leasedUntil: Instant;
  failure: { attempts: number; error: string; since: Instant } | null;
  lastDeliveredAt: Instant | null;
}

export const cursors = new Table<Cursor>({
  name: 'webhook_cursors',
  primaryKey: ['webhookId'],
  columns: {
    webhookId: 'text',
    accountId: 'text',
    nextSeq: 'integer',
    dueAt: 'text',
    leaseId: 'text',
    leasedUntil: 'text',
    failure: 'json',
    lastDeliveredAt: 'text',
  },
  mutable: ['nextSeq', 'dueAt', 'leaseId', 'leasedUntil', 'failure', 'lastDeliveredAt'],
  housekeeping: true,
});

export const cursorOf = cursors.lookup({ by: ['webhookId'] });

/** Those that are behind their log and free to be taken, longest idle first. */
export function dueCursors(reader: Reader, now: Instant, limit: number): Promise<Cursor[]> {
  return reader.rows(cursors, (query) =>
    query
      .join(webhooks.name, `${webhooks.name}.id`, 'webhookId')
      .join(logHeads.name, `${logHeads.name}.accountId`, `${cursors.name}.accountId`)
      .whereRaw('next_seq < size and not paused and due_at <= ? and leased_until <= ?', [now, now])
      .orderBy('leasedUntil')
      .limit(limit),
  );
}
