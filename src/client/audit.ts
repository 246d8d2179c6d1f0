import type { DecisionRecord } from '../schemas/approvals.ts';
import type { AuditEventView, CheckpointView, EventsQuery, ProvenEvents } from '../schemas/audit.ts';
import type { DecisionsQuery, DecisionTrail, ExportQuery } from '../schemas/decisions.ts';
import { type Bytes, type CallOptions, type Listing, path, type Transport } from './transport.ts';

export class Decisions {
  constructor(private readonly http: Transport) {}

  list(query?: Partial<DecisionsQuery>, options?: CallOptions): Listing<DecisionRecord> {
    return this.http.list('/v1/decisions', query, options);
  }

  /** The record with its events. */
  get(approvalId: string, options?: CallOptions): Promise<DecisionTrail> {
    return this.http.json('GET', path`/v1/decisions/${approvalId}`, options);
  }

  proof(approvalId: string, options?: CallOptions): Promise<ProvenEvents> {
    return this.http.json('GET', path`/v1/decisions/${approvalId}/proof`, options);
  }

  export(query?: Partial<ExportQuery>, options?: CallOptions): Promise<Bytes> {
    return this.http.stream('/v1/decisions/export', { ...options, query });
  }
}

export class Audit {
  constructor(private readonly http: Transport) {}

  events(query?: Partial<EventsQuery>, options?: CallOptions): Listing<AuditEventView> {
    return this.http.list('/v1/audit/events', query, options);
  }

  /** The signed checkpoint, a JWT. */
  async checkpoint(options?: CallOptions): Promise<string> {
    return (await this.http.json<CheckpointView>('GET', '/v1/audit/checkpoint', options)).checkpoint;
  }

  /** The whole log, as `countersign verify` reads it. */
  export(options?: CallOptions): Promise<Bytes> {
    return this.http.stream('/v1/audit/export', options);
  }
}
