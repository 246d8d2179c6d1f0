import type { Command } from 'commander';
import type { Account } from '../accounts/store.ts';
import type { Decide } from '../db/decide-batch.ts';
import { formatMoney } from '../kernel/money.ts';
import { newOrigin, type Origin } from '../kernel/origin.ts';
import type { Refusal } from '../kernel/refusal.ts';
import { parseAmount } from '../kernel/typed-amount.ts';
import type { Services } from '../services.ts';
import { chooseAccount } from './choose.ts';
import { accepted, type OptionNames, withServices } from './context.ts';

export interface AccountOptions {
  account?: string;
  json?: boolean;
}

/** What a command works with once its account is chosen. */
export interface AccountScope {
  services: Services;
  db: Services['db'];
  account: Account;
  origin: Origin;
  /** Commits a change as the operator, or ends the command with its refusal. */
  change<Result>(decide: Decide<Result | Refusal>, names?: OptionNames): Promise<Result>;
  /** Minor units from what was typed for an option. */
  amount(typed: string, option: string): number;
  money(amountMinor: number): string;
}

/** Adds `--account` and `--json`. */
export function accountOptions(command: Command): Command {
  return command
    .option('--account <id or name>', 'needed only when there are several accounts')
    .option('--json', 'print JSON, with amounts in minor units');
}

export function withAccount<Result>(
  options: AccountOptions,
  work: (scope: AccountScope) => Promise<Result>,
): Promise<Result> {
  return withServices(async (services) => {
    const account = await chooseAccount(services.db, options.account);
    const origin = newOrigin(account.id, 'cli');
    return work({
      services,
      db: services.db,
      account,
      origin,
      change: async (decide, names) => accepted(await services.writer.run(origin, decide), names),
      amount: (typed, path) => accepted(parseAmount(typed, account.currency, { path })),
      money: (amountMinor) => formatMoney(amountMinor, account.currency),
    });
  });
}
