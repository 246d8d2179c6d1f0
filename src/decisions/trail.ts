import { type Approval, approvalById } from '../approvals/store.ts';
import { headOf, signHead } from '../audit/checkpoint.ts';
import { proveEvents } from '../audit/prove-events.ts';
import { type EventRow, events } from '../audit/store.ts';
import type { AuditEvent, LogHead } from '../db/log-head.ts';
import type { Reader } from '../db/session.ts';
import { notFound, Refusal } from '../kernel/refusal.ts';
import { joinSubtrees } from '../proof/merkle.ts';
import type { InclusionProof, ProvenEvents } from '../schemas/audit.ts';
import type { Services } from '../services.ts';

/** An agent can cause these without end, by sending the same request again. */
const isRepeatInSql = "(type like '%.refused' or type like '%.resent')";
const repeatsShown = 100;

interface StoredTrail {
  approval: Approval;
  rows: Pick<EventRow, 'seq' | 'body'>[];
  omittedEvents: number;
}

async function loadTrail(reader: Reader, accountId: string, approvalId: string): Promise<StoredTrail | Refusal> {
  const approval = await reader.one(approvalById.of(approvalId));
  if (approval?.accountId !== accountId) return notFound('decision');
  const { sql } = reader;
  const numbered = sql(events.name)
    .select('seq', sql.raw(`${isRepeatInSql} as repeats, count(*) over () as total`))
    .rowNumber('place', sql.raw(`partition by ${isRepeatInSql} order by seq`))
    .where({ correlationId: approval.correlationId })
    // The "||" keeps SQLite on the index of correlation ids.
    .whereRaw("account_id || '' = ?", [accountId]);
  const shown = await reader.query<{ seq: number; total: number }[]>(
    sql.from(numbered.as('trail')).whereRaw('not repeats or place <= ?', [repeatsShown]),
  );
  const seqs = shown.map(({ seq }) => seq);
  const rows = await reader.query<StoredTrail['rows']>(
    sql(events.name).select('seq', 'body').where({ accountId }).whereIn('seq', seqs).orderBy('seq'),
  );
  return { approval, rows, omittedEvents: (shown[0]?.total ?? 0) - rows.length };
}

/** A decision and all that followed from the call that asked for it. */
export interface Trail {
  approval: Approval;
  events: AuditEvent[];
  omittedEvents: number;
}

export async function readTrail({ db }: Services, accountId: string, approvalId: string): Promise<Trail | Refusal> {
  const trail = await db.snapshot((session) => loadTrail(session, accountId, approvalId));
  if (trail instanceof Refusal) return trail;
  const { approval, rows, omittedEvents } = trail;
  return { approval, events: rows.map(({ body }) => JSON.parse(body)), omittedEvents };
}

export interface ProvenTrail {
  approval: Approval;
  head: LogHead;
  proofs: InclusionProof[];
  omittedEvents: number;
}

export function proveTrail({ db }: Services, accountId: string, approvalId: string): Promise<ProvenTrail | Refusal> {
  return db.snapshot(async (session) => {
    const trail = await loadTrail(session, accountId, approvalId);
    if (trail instanceof Refusal) return trail;
    const head = await headOf(session, accountId);
    const { approval, rows, omittedEvents } = trail;
    return { approval, head, proofs: await proveEvents(session, accountId, head.size, rows), omittedEvents };
  });
}

export async function proveDecision(
  services: Services,
  accountId: string,
  approvalId: string,
): Promise<ProvenEvents | Refusal> {
  const proven = await proveTrail(services, accountId, approvalId);
  if (proven instanceof Refusal) return proven;
  const { head, proofs } = proven;
  return { checkpoint: signHead(services, head), size: head.size, rootHash: joinSubtrees(head.frontier), proofs };
}
