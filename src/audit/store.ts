import type { Knex } from 'knex';
import type { Reader } from '../db/session.ts';
import { Table } from '../db/table.ts';
import type { Subtree } from '../proof/inclusion.ts';

export interface EventRow {
  accountId: string;
  seq: number;
  type: string;
  correlationId: string;
  /** The event in RFC 8785 form. These bytes are its leaf. */
  body: string;
}

export const events = new Table<EventRow>({
  name: 'events',
  primaryKey: ['accountId', 'seq'],
  columns: { accountId: 'text', seq: 'integer', type: 'text', correlationId: 'text', body: 'text' },
});

export type StoredEvent = Omit<EventRow, 'accountId'>;

/** The next events after this seq, oldest first. Pass -1 to start at the beginning. */
export function eventsAfter(reader: Reader, accountId: string, seq: number, limit: number): Promise<StoredEvent[]> {
  const query = reader
    .sql(events.name)
    .select('seq', 'type', 'body', reader.sql.raw('correlation_id as "correlationId"'))
    .where({ accountId });
  return reader.query(query.where('seq', '>', seq).orderBy('seq').limit(limit));
}

/** The root of a complete subtree of 2^height events. */
export interface TreeNode {
  accountId: string;
  height: number;
  position: number;
  hash: string;
}

export const treeNodes = new Table<TreeNode>({
  name: 'tree_nodes',
  primaryKey: ['accountId', 'height', 'position'],
  columns: { accountId: 'text', height: 'integer', position: 'integer', hash: 'text' },
});

/** Lower nodes are cheaper to hash again from their 32 events than to write with every order. */
export const lowestStoredHeight = 5;

/** The stored nodes of these subtrees. */
export function readNodes(reader: Reader, accountId: string, subtrees: Subtree[]): Promise<TreeNode[]> {
  const positions = [...new Set(subtrees.map(({ position }) => position))];
  const heights = [...new Set(subtrees.map(({ height }) => height))];
  // Both planners seek on two lists, where a list of pairs makes SQLite scan.
  return reader.rows(treeNodes, (query) =>
    query.where({ accountId }).whereIn('height', heights).whereIn('position', positions),
  );
}

/** The seqs of the events with this correlation id, as a subquery. */
export function seqsOfCorrelation(sql: Knex, correlationId: string): Knex.QueryBuilder {
  return sql(events.name).select('seq').where({ correlationId });
}
