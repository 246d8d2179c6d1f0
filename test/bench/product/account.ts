import { kit, merchant, recipient, thresholdMinor } from '../contenders/purchase.ts';
import { Connection } from '../load/connection.ts';
import type { Deployment } from './deployment.ts';

export interface Owner {
  accountId: string;
  ownerId: string;
  adminKey: string;
}

export interface Account extends Owner {
  agentId: string;
  agentKey: string;
  hostKey: string;
  /** An agent that has a conversation must name it in every action. */
  conversationId: string;
}

export const accountSettings = {
  name: 'Bench',
  email: 'owner@example.com',
  currency: 'USD',
  approvalThresholdMinor: thresholdMinor,
  timeZone: 'Europe/London',
};

export const initArguments = [
  ...['init', '--json', '--name', accountSettings.name, '--email', accountSettings.email],
  ...['--currency', accountSettings.currency, '--time-zone', accountSettings.timeZone],
  ...['--threshold-minor', String(thresholdMinor)],
];

export const buyTool = 'buy';

const plentyMinor = 1e14;

/** Every limit is on, so each is worked out for every request, and is too high to be reached. */
export const fullMandate = {
  purpose: 'Keep the depots stocked.',
  perOrderLimitMinor: plentyMinor,
  dailyLimitMinor: plentyMinor,
  rollingLimit: { amountMinor: plentyMinor, days: 365 },
  unattendedLimitMinor: plentyMinor,
  merchants: [merchant],
  recipients: [recipient],
  allowedIps: ['127.0.0.0/8'],
  statedPrices: true,
  maxPendingApprovals: 1e9,
  maxApprovalsPerHour: 1e9,
};

export async function createAccount(deployment: Deployment, url: string): Promise<Account> {
  const { stdout } = await deployment.command(...initArguments);
  return furnishAccount(url, JSON.parse(stdout));
}

/** Gives a new account its catalog, funds, agent, tool and host, as an owner would: through the API. */
export async function furnishAccount(url: string, owner: Owner): Promise<Account> {
  await using connection = new Connection(url);
  const put = (path: string, json: object) =>
    connection.send({ method: 'PUT', path, key: owner.adminKey, json, expect: 200 });
  const create = async (path: string, json: object, key = owner.adminKey) =>
    (await connection.send({ method: 'POST', path, key, json, expect: 201 })).json();

  await put('/v1/catalog', { items: [kit] });
  await put(`/v1/tools/${buyTool}`, { title: 'Buy stock', effect: 'write', risk: 'spend', amountPath: '/amountMinor' });
  await create('/v1/wallet/credits', { amountMinor: plentyMinor, reference: 'opening-balance' });
  const agent = await create('/v1/agents', { name: 'Buyer', principalIds: [owner.ownerId], mandate: fullMandate });
  const host = await create('/v1/keys', { role: 'host', name: 'Chat' });
  const conversation = await create('/v1/conversations', { agentId: agent.id, principalId: owner.ownerId }, host.key);

  return { ...owner, agentId: agent.id, agentKey: agent.key, hostKey: host.key, conversationId: conversation.id };
}
