import { accountById, agentById } from '../accounts/store.ts';
import { thresholdOf } from '../accounts/terms.ts';
import { approvalById, latestRejection } from '../approvals/store.ts';
import type { Hints } from '../db/decide-batch.ts';
import type { Want } from '../db/table.ts';
import type { Caller } from '../kernel/origin.ts';
import { limitWants } from '../mandates/limits.ts';
import { latestTally } from '../mandates/tallies.ts';
import type { ApprovalKind } from '../schemas/approvals.ts';
import { capWants } from './asking-caps.ts';
import { approvalForReference, possibleRejection } from './reference.ts';

interface Outlook {
  kind: ApprovalKind;
  reference: string;
  approvalId: string | undefined;
  /** What it expects to spend; undefined if it may well ask at any amount. */
  amountMinor: number | undefined;
}

/** All that a pass through a gate will read, so that a whole batch loads in two statements at most. */
export function gateHints(
  caller: Caller,
  { kind, reference, approvalId, amountMinor }: Outlook,
  ownWants: Want[],
): Hints {
  const accountWant = accountById.of(caller.accountId);
  const agentWant = agentById.of(caller.actor);
  const presentedWant = approvalId === undefined ? undefined : approvalById.of(approvalId);
  const approvalWants = presentedWant
    ? [presentedWant]
    : [approvalForReference(caller, kind, reference), latestRejection.of(caller.actor)];
  return {
    wants: [accountWant, agentWant, latestTally.of(caller.actor), ...approvalWants, ...ownWants],
    thenWants(sight) {
      const account = sight.loaded(accountWant);
      const agent = sight.loaded(agentWant);
      if (!account || !agent) return [];
      const wants = limitWants(account, agent, sight.now);
      if (presentedWant) {
        const rejection = possibleRejection(caller, kind, reference, sight.loaded(presentedWant));
        return rejection ? [...wants, rejection] : wants;
      }
      const willAsk = amountMinor === undefined || amountMinor >= thresholdOf(account, agent);
      return willAsk ? [...wants, ...capWants(agent, sight.now)] : wants;
    },
  };
}
