import { inRanges } from '../kernel/address.ts';
import { Refusal } from '../kernel/refusal.ts';
import type { AgentView, WrittenMandate } from '../schemas/agents.ts';
import type { Account, Agent } from './store.ts';

export const defaultMandate: WrittenMandate = {
  purpose: null,
  perOrderLimitMinor: null,
  dailyLimitMinor: null,
  rollingLimit: null,
  unattendedLimitMinor: 'default',
  merchants: null,
  recipients: null,
  allowedIps: null,
  statedPrices: false,
  maxPendingApprovals: 20,
  maxApprovalsPerHour: 100,
};

/** The lower of the agent's and the account's, and a tenth of that for a test agent. */
export function thresholdOf(account: Account, agent: Agent): number {
  const threshold = Math.min(account.approvalThresholdMinor, agent.approvalThresholdMinor ?? Number.POSITIVE_INFINITY);
  return agent.test ? Math.floor(threshold / 10) : threshold;
}

export function unattendedLimitOf(account: Account, agent: Agent): number | null {
  const written = agent.mandate.unattendedLimitMinor;
  return written === 'default' ? Math.min(10 * thresholdOf(account, agent), Number.MAX_SAFE_INTEGER) : written;
}

export function refuseAddress({ mandate }: Agent, address: string): Refusal | undefined {
  if (mandate.allowedIps === null || inRanges(address, mandate.allowedIps)) return;
  return new Refusal('ip_blocked', `This agent may not call from ${address}.`, { address });
}

export function agentView(account: Account, agent: Agent): AgentView {
  const { accountId: _, seq: __, mandate, ...view } = agent;
  return {
    ...view,
    thresholdMinor: thresholdOf(account, agent),
    mandate: { ...mandate, unattendedLimitMinor: unattendedLimitOf(account, agent) },
  };
}
