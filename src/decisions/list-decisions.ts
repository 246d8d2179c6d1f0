import type { Knex } from 'knex';
import { isOpen } from '../approvals/status.ts';
import { type Approval, approvals } from '../approvals/store.ts';
import { seqsOfCorrelation } from '../audit/store.ts';
import { readPage } from '../db/paging.ts';
import type { Page } from '../schemas/common.ts';
import type { DecisionsQuery } from '../schemas/decisions.ts';
import type { Services } from '../services.ts';
import { firstInCategories, firstOpen, matchingCategories } from './categories.ts';
import { whereDecision } from './conditions.ts';
import { leadingPart, pastCursor, type SeqSpan, spanOf, whereWithin } from './seq-span.ts';

/** Filters that pass one record in this many, or more, fill a page soonest by a plain scan. */
const scannedForEachRow = 30;

/** Finds, by the cheapest way, a few records that must hold the page, and applies every filter to those. */
export function listDecisions(
  { db, clock }: Services,
  accountId: string,
  filters: DecisionsQuery,
): Promise<Page<Approval>> {
  const { reference, correlationId, status, limit, cursor, order = 'desc' } = filters;
  const { dialect } = db.engine;
  const now = clock.now();
  return db.snapshot(async (session) => {
    const { sql } = session;
    const span = pastCursor(await spanOf(session, approvals.name, accountId, filters), cursor, order);
    function pageIn(part: SeqSpan, seqs?: Knex.QueryBuilder): Promise<Page<Approval>> {
      return readPage(session, approvals, { limit, order }, (query) => {
        if (seqs) query.whereIn('seq', seqs);
        return whereDecision(whereWithin(query, accountId, part), { sql, filters, now });
      });
    }

    if (correlationId !== undefined) return pageIn(span, seqsOfCorrelation(sql, correlationId));
    if (reference !== undefined) return pageIn(span, sql(approvals.name).select('seq').where({ accountId, reference }));

    const rows = limit * scannedForEachRow;
    const nearest = await leadingPart(session, approvals.name, accountId, span, { order, rows });
    const page = await pageIn(nearest);
    if (page.nextCursor !== null || nearest === span) return page;

    const mayBeOpen = !status || isOpen(status) || status === 'expired';
    const categories = await matchingCategories(session, accountId, filters);
    const search = { categories, filters, span, order, count: limit + 1 };
    const seqs = [
      ...(await firstInCategories(session, dialect, search)),
      ...(mayBeOpen ? await firstOpen(session, accountId, now, search) : []),
    ];
    const list = JSON.stringify(seqs.map((seq) => [seq]));
    return pageIn(
      span,
      sql.select(sql.raw('cast(k.value->>0 as bigint)')).from(sql.raw(dialect.elements('?'), [list])),
    );
  });
}
