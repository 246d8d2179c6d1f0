import { randomUUID } from 'node:crypto';
import type { z } from 'zod';
import type { ActionRequest, ActionView, GoAhead, OutcomeReport, ToolView, toolSettings } from '../schemas/actions.ts';
import type { PageQuery } from '../schemas/common.ts';
import { type CallOptions, type Listing, path, type Transport } from './transport.ts';

export class Actions {
  constructor(private readonly http: Transport) {}

  /** Asks for the one go-ahead. Throws `ApprovalRequiredError` when a person must decide. */
  request(action: ActionRequest, options?: CallOptions): Promise<GoAhead> {
    // Only the tries of this one call share the attempt id, so only they can recover a go-ahead whose reply was lost.
    const json = { ...action, attemptId: action.attemptId ?? randomUUID() };
    return this.http.json('POST', '/v1/actions', { ...options, json, repeatable: true });
  }

  get(id: string, options?: CallOptions): Promise<ActionView> {
    return this.http.json('GET', path`/v1/actions/${id}`, options);
  }

  reportOutcome(id: string, outcome: OutcomeReport, options?: CallOptions): Promise<ActionView> {
    return this.http.json('POST', path`/v1/actions/${id}/outcome`, { ...options, json: outcome, repeatable: true });
  }
}

export class Tools {
  constructor(private readonly http: Transport) {}

  /** Says how risky a tool is. Until then, every call to it asks. */
  register(name: string, settings: z.input<typeof toolSettings>, options?: CallOptions): Promise<ToolView> {
    return this.http.json('PUT', path`/v1/tools/${name}`, { ...options, json: settings });
  }

  list(query?: Partial<PageQuery>, options?: CallOptions): Listing<ToolView> {
    return this.http.list('/v1/tools', query, options);
  }

  get(name: string, options?: CallOptions): Promise<ToolView> {
    return this.http.json('GET', path`/v1/tools/${name}`, options);
  }

  remove(name: string, options?: CallOptions): Promise<ToolView> {
    return this.http.json('DELETE', path`/v1/tools/${name}`, options);
  }
}
