import { newId } from './ids.ts';

export type KeyRole = 'admin' | 'agent' | 'auditor' | 'host';

/** Who asks for a change. Every event that the change records carries its actor and correlation id. */
export interface Origin {
  accountId: string;
  /** An agent, key or person id; `cli` for an operator's command; `system` for a timer. */
  actor: string;
  correlationId: string;
  /** Set when a key made the call. The writer checks under the lock that it is not revoked. */
  keyId?: string;
  /** Shown the result while its commit is syncing. The commit may yet fail, so this must send nothing. */
  prepareReply?(result: unknown): void;
}

/** An origin that came over HTTP with a key. For the `agent` role, `actor` is the agent's id. */
export interface Caller extends Origin {
  keyId: string;
  role: KeyRole;
  address: string;
}

export function newOrigin(accountId: string, actor: string): Origin {
  return { accountId, actor, correlationId: newId('cor') };
}
