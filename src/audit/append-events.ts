import type { Batch } from '../db/batch.ts';
import type { AuditEvent, LogHead } from '../db/log-head.ts';
import { canonicalJson } from '../kernel/digest.ts';
import { GrowingTree, type OnSubtree } from '../proof/merkle.ts';
import { events, lowestStoredHeight, treeNodes } from './store.ts';

/** Stores events and extends the account's tree over them. Only the writer calls this. */
export function appendEvents(batch: Batch, { accountId, size, frontier }: LogHead, newEvents: AuditEvent[]): string[] {
  const tree = new GrowingTree(size, [...frontier]);
  const storeNode: OnSubtree = (height, position, hash) => {
    if (height >= lowestStoredHeight) batch.append(treeNodes, { accountId, height, position, hash });
  };
  for (const event of newEvents) {
    const body = canonicalJson(event);
    batch.append(events, {
      accountId,
      seq: event.seq,
      type: event.type,
      correlationId: event.correlationId,
      body,
    });
    tree.append(body, storeNode);
  }
  return tree.frontier;
}
