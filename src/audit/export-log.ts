import type { Reader } from '../db/session.ts';
import { Fault } from '../proof/checkpoints.ts';
import type { Services } from '../services.ts';
import { headOf, signHead } from './checkpoint.ts';
import type { Export } from './send-export.ts';
import { eventsAfter, type StoredEvent } from './store.ts';

/** The first `size` events, a run at a time. */
export async function* runsOfEvents(
  reader: Reader,
  accountId: string,
  size: number,
  runLength: number,
): AsyncGenerator<StoredEvent[]> {
  for (let start = 0; start < size; start += runLength) {
    const run = await eventsAfter(reader, accountId, start - 1, Math.min(runLength, size - start));
    const gap = run.findIndex(({ seq }, position) => seq !== start + position);
    if (gap >= 0 || run.length < Math.min(runLength, size - start)) {
      throw new Fault(`Event ${start + (gap >= 0 ? gap : run.length)} is missing from the database.`);
    }
    yield run;
  }
}

// Orders wait while a chunk is made, and a larger one outlives the young heap.
const eventsPerChunk = 250;

/** The log as it stands now, then its checkpoint. Events never change, so later writes cannot disturb it. */
export async function exportLog(services: Services, accountId: string): Promise<Export> {
  const head = await headOf(services.db, accountId);
  const checkpoint = signHead(services, head);
  async function* chunks(): AsyncGenerator<string> {
    for await (const run of runsOfEvents(services.db, accountId, head.size, eventsPerChunk)) {
      yield `${run.map(({ body }) => body).join('\n')}\n`;
    }
    yield `${JSON.stringify({ checkpoint })}\n`;
  }
  return { name: 'audit-log', format: 'jsonl', chunks: chunks() };
}
