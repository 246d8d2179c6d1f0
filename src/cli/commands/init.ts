import { type Command, Option } from 'commander';
import { type CreatedAccount, createAccount } from '../../accounts/account.ts';
import { accounts } from '../../accounts/store.ts';
import { formatMoney } from '../../kernel/money.ts';
import { parseAmount } from '../../kernel/typed-amount.ts';
import { validate } from '../../kernel/validate.ts';
import { visibleText } from '../../kernel/visible-text.ts';
import { type NewAccount, newAccount } from '../../schemas/accounts.ts';
import { currency as currencyCode } from '../../schemas/common.ts';
import { accepted, withFoundedServices } from '../context.ts';
import { commandLine, examples, print, shownOnce } from '../output.ts';
import { wholeNumber } from '../typed-options.ts';

interface Options {
  name: string;
  email: string;
  ownerName?: string;
  currency: string;
  threshold?: string;
  thresholdMinor?: string;
  timeZone: string;
  json?: boolean;
}

function thresholdOf({ threshold, thresholdMinor }: Options, currency: string): number {
  if (thresholdMinor !== undefined) return wholeNumber(thresholdMinor, '--threshold-minor');
  if (threshold !== undefined) return accepted(parseAmount(threshold, currency, { path: '--threshold' }));
  throw new Error('--threshold: Say from which amount an order needs approval, as in --threshold 100.');
}

function welcome(input: NewAccount, { accountId, adminKey }: CreatedAccount, isOnlyAccount: boolean): string {
  const next = (words: string): string => commandLine(isOnlyAccount ? words : `${words} --account ${accountId}`);
  return `Created ${visibleText(input.name)} (${accountId}).
An order of ${formatMoney(input.approvalThresholdMinor, input.currency)} or more will wait for ${input.email} to approve it.

${shownOnce('The admin key', adminKey)}

Next, add prices, funds and an agent, and start the server:

  ${next('catalog import --sample')}
  ${next('wallet add 500 --reference opening')}
  ${next('agents create Buyer')}
  ${commandLine('serve')}`;
}

async function init(options: Options): Promise<void> {
  const { name, email, ownerName, timeZone } = options;
  const currency = accepted(validate(currencyCode, options.currency.toUpperCase()), { '': '--currency' });
  const approvalThresholdMinor = thresholdOf(options, currency);
  const input = accepted(validate(newAccount, { name, email, ownerName, currency, approvalThresholdMinor, timeZone }), {
    name: '--name',
    email: '--email',
    ownerName: '--owner-name',
    timeZone: '--time-zone',
  });
  await withFoundedServices(async ({ db, writer }) => {
    const others = await db.rows(accounts, (query) => query.limit(1));
    const created = accepted(await createAccount(writer, input));
    print(options, created, () => welcome(input, created, others.length === 0));
  });
}

export function define(command: Command): void {
  command
    .requiredOption('--name <name>', "the account's name")
    .requiredOption('--email <address>', 'of the owner, who is also an approver')
    .requiredOption('--currency <code>', 'an ISO 4217 code, such as USD; it cannot be changed')
    .option('--threshold <amount>', 'orders at or above this need approval, such as 10.00')
    .addOption(new Option('--threshold-minor <units>', 'the same in minor units, such as 1000').conflicts('threshold'))
    .option('--owner-name <name>', "the owner's name")
    .option('--time-zone <zone>', 'the zone of daily limits', 'UTC')
    .option('--json', 'print {accountId, ownerId, adminKey}')
    .action(init);
  examples(command, 'init --name "Field Office" --email owner@example.com --currency USD --threshold 100');
}
