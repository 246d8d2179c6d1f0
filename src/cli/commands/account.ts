import type { Command } from 'commander';
import { accountView, updateAccount } from '../../accounts/account.ts';
import { accounts } from '../../accounts/store.ts';
import { formatMoney } from '../../kernel/money.ts';
import { validate } from '../../kernel/validate.ts';
import { type AccountView, accountChanges } from '../../schemas/accounts.ts';
import { type AccountOptions, accountOptions, withAccount } from '../account-scope.ts';
import { accepted, withServices } from '../context.ts';
import { examples, fields, print, table } from '../output.ts';
import { formatDuration, parseDuration } from '../typed-duration.ts';
import { ifGiven, someChange } from '../typed-options.ts';

type SetOptions = AccountOptions &
  Partial<Record<'name' | 'threshold' | 'timeZone' | 'orderTtl' | 'actionTtl' | 'funding', string>>;

const optionNames = {
  name: '--name',
  timeZone: '--time-zone',
  orderApprovalTtlSeconds: '--order-ttl',
  actionApprovalTtlSeconds: '--action-ttl',
  funding: '--funding',
};

function describe(account: AccountView): string {
  return fields({
    Account: account.id,
    Name: account.name,
    Currency: account.currency,
    Threshold: formatMoney(account.approvalThresholdMinor, account.currency),
    'Time zone': account.timeZone,
    'Order approvals last': formatDuration(account.orderApprovalTtlSeconds),
    'Action approvals last': formatDuration(account.actionApprovalTtlSeconds),
    Funding: account.funding,
  });
}

function show(options: AccountOptions): Promise<void> {
  return withAccount(options, async ({ account }) => print(options, accountView(account), () => describe(account)));
}

async function list(options: AccountOptions): Promise<void> {
  const all = await withServices(({ db }) => db.rows(accounts, (query) => query.orderBy('createdAt')));
  print(options, { data: all.map(accountView), nextCursor: null }, () =>
    table(
      ['Id', 'Name', 'Currency', 'Threshold>'],
      all.map(({ id, name, currency, approvalThresholdMinor }) => [
        id,
        name,
        currency,
        formatMoney(approvalThresholdMinor, currency),
      ]),
      'There is no account yet.',
    ),
  );
}

function set(options: SetOptions): Promise<void> {
  return withAccount(options, async ({ amount, change }) => {
    const typed = someChange({
      name: options.name,
      approvalThresholdMinor: ifGiven(options.threshold, (text) => amount(text, '--threshold')),
      timeZone: options.timeZone,
      orderApprovalTtlSeconds: ifGiven(options.orderTtl, (text) => parseDuration(text, '--order-ttl')),
      actionApprovalTtlSeconds: ifGiven(options.actionTtl, (text) => parseDuration(text, '--action-ttl')),
      funding: options.funding,
    });
    const changes = accepted(validate(accountChanges, typed), optionNames);
    const account = await change((books) => updateAccount(books, changes));
    print(options, account, () => describe(account));
  });
}

export function define(command: Command): void {
  accountOptions(command.command('show', { isDefault: true }).description('show the settings')).action(show);
  command.command('list').description('list every account').option('--json', 'print JSON').action(list);
  accountOptions(command.command('set').description('change settings'))
    .option('--name <name>', "the account's name")
    .option('--threshold <amount>', 'orders at or above this need approval')
    .option('--time-zone <zone>', 'the zone of daily limits, such as Europe/London')
    .option('--order-ttl <time>', "how long an order's approval lasts, such as 24h")
    .option('--action-ttl <time>', "how long an action's approval lasts, such as 15m")
    .option('--funding <source>', '"wallet", or "external" if you pay by card and want no wallet')
    .action(set);
  examples(command, 'account', 'account set --threshold 250 --time-zone Europe/London', 'account set --order-ttl 3d');
}
