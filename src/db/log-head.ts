import type { Instant } from '../kernel/time.ts';
import { Table } from './table.ts';

/** Where an account's log has got to. On PostgreSQL this row is also the account's lock. */
export interface LogHead {
  accountId: string;
  size: number;
  /** The roots, in hex, of the Merkle tree's complete subtrees, largest first. */
  frontier: string[];
  /** The time of the latest event. The account's `now` never goes back past it. */
  clock: Instant;
}

export const logHeads = new Table<LogHead>({
  name: 'log_heads',
  primaryKey: ['accountId'],
  columns: { accountId: 'text', size: 'integer', frontier: 'json', clock: 'text' },
  mutable: ['size', 'frontier', 'clock'],
  remembered: true,
});

export const logHeadOf = logHeads.lookup({ by: ['accountId'] });

export interface AuditEvent {
  seq: number;
  type: string;
  at: Instant;
  actor: string;
  correlationId: string;
  data: Record<string, unknown>;
}
