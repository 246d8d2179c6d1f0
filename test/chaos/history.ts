/** What the clients sent and were told. The checker trusts this, and nothing that the service says of itself. */

export const thresholdMinor = 1000;

export interface Agent {
  id: string;
  key: string;
  mandate: {
    perOrderLimitMinor?: number;
    dailyLimitMinor?: number;
    rollingLimit?: { amountMinor: number; days: number };
    unattendedLimitMinor: number | null;
  };
}

/** One reference at one gate. */
export interface Intent {
  gate: 'orders' | 'actions';
  agent: Agent;
  request: { reference: string };
  amountMinor: number;
  /** Every reply that let it through: a 201, or a replay. */
  passes: { id: string; approvalId: string | null; isFirst: boolean }[];
}

export interface Ask {
  approvalId: string;
  intent: Intent;
  /** Written down before the form is sent, since it may count even if no answer comes. */
  said?: 'approved' | 'rejected';
  isAcknowledged?: boolean;
}

export interface AccountHistory {
  accountId: string;
  ownerId: string;
  adminKey: string;
  /** By reference. */
  intents: Map<string, Intent>;
  /** By approval id. */
  asks: Map<string, Ask>;
  /** Acknowledged credits and refunds. */
  transfers: { reference: string; amountMinor: number }[];
  checkpoints: string[];
}
