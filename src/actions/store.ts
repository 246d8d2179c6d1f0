import { Table } from '../db/table.ts';
import type { Instant } from '../kernel/time.ts';
import type { ActionView, ToolSettings } from '../schemas/actions.ts';

export interface Tool {
  accountId: string;
  name: string;
  seq: number;
  settings: ToolSettings;
  updatedAt: Instant;
}

export const tools = new Table<Tool>({
  name: 'tools',
  primaryKey: ['accountId', 'name'],
  columns: { accountId: 'text', name: 'text', seq: 'integer', settings: 'json', updatedAt: 'text' },
  mutable: ['settings', 'updatedAt'],
  remembered: true,
});

export const toolByName = tools.lookup({ by: ['accountId', 'name'] });

export interface Conversation {
  id: string;
  accountId: string;
  seq: number;
  hostId: string;
  agentId: string;
  principalId: string;
  tainted: boolean;
  turnEndsAt: Instant | null;
  createdAt: Instant;
}

export const conversations = new Table<Conversation>({
  name: 'conversations',
  primaryKey: ['id'],
  columns: {
    id: 'text',
    accountId: 'text',
    seq: 'integer',
    hostId: 'text',
    agentId: 'text',
    principalId: 'text',
    tainted: 'boolean',
    turnEndsAt: 'text',
    createdAt: 'text',
  },
  mutable: ['tainted', 'turnEndsAt'],
  remembered: true,
});

export const conversationById = conversations.lookup({ by: ['id'] });
export const latestConversationOfAgent = conversations.lookup({ by: ['agentId'], latest: 'seq' });

/** A go-ahead that was given. */
export interface Action extends ActionView {
  accountId: string;
  seq: number;
  toolKey: string;
  attemptHash: string | null;
  correlationId: string;
}

export const actions = new Table<Action>({
  name: 'actions',
  primaryKey: ['id'],
  columns: {
    id: 'text',
    accountId: 'text',
    seq: 'integer',
    agentId: 'text',
    reference: 'text',
    tool: 'text',
    toolKey: 'text',
    amountMinor: 'integer',
    digest: 'text',
    approvalId: 'text',
    attemptHash: 'text',
    test: 'boolean',
    correlationId: 'text',
    createdAt: 'text',
    outcome: 'json',
  },
  mutable: ['outcome'],
});

export const actionById = actions.lookup({ by: ['id'] });
export const actionByReference = actions.lookup({ by: ['agentId', 'reference'] });

export function actionView({
  id,
  agentId,
  reference,
  tool,
  amountMinor,
  digest,
  approvalId,
  test,
  outcome,
  createdAt,
}: Action): ActionView {
  return { id, agentId, reference, tool, amountMinor, digest, approvalId, test, outcome, createdAt };
}
