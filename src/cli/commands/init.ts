import type { Command } from 'commander';
import { createAccount } from '../../accounts/account.ts';
import { validate } from '../../kernel/validate.ts';
import { newAccount } from '../../schemas/accounts.ts';
import { accepted, withServices } from '../context.ts';

export function define(command: Command): void {
  command
    .requiredOption('--name <name>', "the account's name")
    .requiredOption('--email <address>', "the owner's email address")
    .requiredOption('--currency <code>', 'an ISO 4217 code, such as USD')
    .requiredOption('--threshold-minor <amount>', 'orders at or above this need approval', Number)
    .option('--time-zone <zone>', 'the zone of daily limits', 'UTC')
    .option('--json', 'print JSON')
    .action(async ({ name, email, currency, thresholdMinor, timeZone }) => {
      const input = accepted(
        validate(newAccount, { name, email, currency, approvalThresholdMinor: thresholdMinor, timeZone }),
      );
      console.log(JSON.stringify(accepted(await withServices(({ writer }) => createAccount(writer, input)))));
    });
}
