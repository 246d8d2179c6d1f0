import type { Reader } from '../db/session.ts';
import { Table } from '../db/table.ts';
import type { Span } from '../kernel/local-day.ts';
import type { AccountView, KeyView, PersonView } from '../schemas/accounts.ts';
import type { AgentView, WrittenMandate } from '../schemas/agents.ts';

interface Owned {
  accountId: string;
  seq: number;
}

export interface Account extends AccountView {
  /** The day that was running when the time zone last changed. It still counts until it ends. */
  carriedDay: Span | null;
}

export const accounts = new Table<Account>({
  name: 'accounts',
  primaryKey: ['id'],
  columns: {
    id: 'text',
    name: 'text',
    currency: 'text',
    timeZone: 'text',
    carriedDay: 'json',
    approvalThresholdMinor: 'integer',
    orderApprovalTtlSeconds: 'integer',
    actionApprovalTtlSeconds: 'integer',
    funding: 'text',
    createdAt: 'text',
  },
  mutable: [
    'name',
    'timeZone',
    'carriedDay',
    'approvalThresholdMinor',
    'orderApprovalTtlSeconds',
    'actionApprovalTtlSeconds',
    'funding',
  ],
  remembered: true,
});

export const accountById = accounts.lookup({ by: ['id'] });

/** For an id that a key, a person or a record gave. Accounts are never deleted. */
export async function accountOf(reader: Pick<Reader, 'one'>, accountId: string): Promise<Account> {
  return (await reader.one(accountById.of(accountId))) as Account;
}

export interface Person extends PersonView, Owned {}

export const people = new Table<Person>({
  name: 'people',
  primaryKey: ['id'],
  columns: {
    id: 'text',
    accountId: 'text',
    seq: 'integer',
    email: 'text',
    name: 'text',
    roles: 'json',
    hasPasskey: 'boolean',
    createdAt: 'text',
    removedAt: 'text',
  },
  mutable: ['hasPasskey', 'removedAt'],
  remembered: true,
});

export const personById = people.lookup({ by: ['id'] });
export const peopleOfAccount = people.lookup({ by: ['accountId'] });

/** Removed people too, in the order that they were added. */
export function everyPerson(reader: Reader, accountId: string): Promise<Person[]> {
  return reader.rows(people, (query) => query.where({ accountId }).orderBy('seq'));
}

/** `principalIds` holds active approvers only: removing a person takes them off every agent. */
export interface Agent extends Omit<AgentView, 'thresholdMinor' | 'mandate'>, Owned {
  mandate: WrittenMandate;
}

export const agents = new Table<Agent>({
  name: 'agents',
  primaryKey: ['id'],
  columns: {
    id: 'text',
    accountId: 'text',
    seq: 'integer',
    name: 'text',
    principalIds: 'json',
    approvalThresholdMinor: 'integer',
    mandate: 'json',
    scopes: 'json',
    test: 'boolean',
    suspended: 'boolean',
    createdAt: 'text',
  },
  mutable: ['name', 'principalIds', 'approvalThresholdMinor', 'mandate', 'scopes', 'suspended'],
  remembered: true,
});

export const agentById = agents.lookup({ by: ['id'] });
export const agentsOfAccount = agents.lookup({ by: ['accountId'] });

export interface Key extends KeyView, Owned {
  hash: string;
}

export const keys = new Table<Key>({
  name: 'keys',
  primaryKey: ['id'],
  columns: {
    id: 'text',
    accountId: 'text',
    seq: 'integer',
    role: 'text',
    name: 'text',
    hash: 'text',
    agentId: 'text',
    createdAt: 'text',
    revokedAt: 'text',
  },
  mutable: ['revokedAt'],
  remembered: true,
});

export const keyById = keys.lookup({ by: ['id'] });
export const keyByHash = keys.lookup({ by: ['hash'] });
export const latestKeyOfAgent = keys.lookup({ by: ['agentId'], latest: 'seq' });
