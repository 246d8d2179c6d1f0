import type { AuditEvent } from '../db/log-head.ts';
import { mapPage, readPage } from '../db/paging.ts';
import type { Reader } from '../db/session.ts';
import type { EventsQuery } from '../schemas/audit.ts';
import type { Page } from '../schemas/common.ts';
import { events, seqsOfCorrelation } from './store.ts';

export async function listEvents(
  reader: Reader,
  accountId: string,
  { correlationId, order = 'asc', ...paging }: EventsQuery,
): Promise<Page<AuditEvent>> {
  const page = await readPage(reader, events, { ...paging, order }, (query) => {
    query.where({ accountId });
    if (correlationId === undefined) return query;
    // Without the subquery, SQLite would walk the whole log to save itself a sort.
    return query.where({ correlationId }).whereIn('seq', seqsOfCorrelation(reader.sql, correlationId));
  });
  return mapPage(page, ({ body }) => JSON.parse(body));
}
