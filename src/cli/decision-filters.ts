import { type Command, Option } from 'commander';
import { everyPerson } from '../accounts/store.ts';
import { given } from '../db/paging.ts';
import { approvalKind, approvalStatus, decision } from '../schemas/approvals.ts';
import type { AccountScope } from './account-scope.ts';
import { choose, chooseAgent } from './choose.ts';
import { ifGiven } from './typed-options.ts';

export type FilterOptions = Partial<
  Record<
    | 'agent'
    | 'approver'
    | 'decision'
    | 'status'
    | 'kind'
    | 'reference'
    | 'correlationId'
    | 'min'
    | 'max'
    | 'from'
    | 'to',
    string
  >
>;

export const filterNames = { reference: '--reference', correlationId: '--correlation-id', from: '--from', to: '--to' };

export function filterOptions(command: Command): Command {
  return command
    .option('--agent <id or name>', 'the agent that asked')
    .option('--approver <id, name or email>', 'the person who decided')
    .addOption(new Option('--decision <decision>', 'what the person said').choices(decision.options))
    .addOption(new Option('--status <status>', 'where the approval stands').choices(approvalStatus.options))
    .addOption(new Option('--kind <kind>', 'which gate asked').choices(approvalKind.options))
    .option('--reference <reference>', 'the exact reference')
    .option('--correlation-id <id>', 'from a reply or a log line')
    .option('--min <amount>', 'at least this much, such as 250.00')
    .option('--max <amount>', 'at most this much')
    .option('--from <date>', "the first day in the account's time zone, such as 2027-03-01, or an instant")
    .option('--to <date>', 'the last day to include, or the first instant to leave out');
}

/** The options under the API's names, still to be validated. */
export async function typedFilters(
  { db, account, amount }: AccountScope,
  { agent, approver, min, max, decision, status, kind, reference, correlationId, from, to }: FilterOptions,
): Promise<Record<string, unknown>> {
  // People who have been removed still have their decisions.
  const everyone = await everyPerson(db, account.id);
  return given({
    ...{ decision, status, kind, reference, correlationId, from, to },
    agentId: (await ifGiven(agent, (typed) => chooseAgent(db, account.id, typed)))?.id,
    approver: ifGiven(approver, (typed) => choose(everyone, { noun: 'person', typed, option: '--approver' }).id),
    minAmountMinor: ifGiven(min, (typed) => amount(typed, '--min')),
    maxAmountMinor: ifGiven(max, (typed) => amount(typed, '--max')),
  });
}
