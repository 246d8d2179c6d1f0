import type { Command } from 'commander';
import { mapPage } from '../../db/paging.ts';
import { validate } from '../../kernel/validate.ts';
import { refundOrder } from '../../orders/refund-order.ts';
import { pageQuery } from '../../schemas/common.ts';
import { type Transfer, transfer } from '../../schemas/wallet.ts';
import { creditWallet } from '../../wallet/credit-wallet.ts';
import { balanceOf, entryView, listEntries } from '../../wallet/store.ts';
import { type AccountOptions, type AccountScope, accountOptions, withAccount } from '../account-scope.ts';
import { accepted } from '../context.ts';
import { examples, localTime, print, table } from '../output.ts';
import { moreRows, pageOptions, pagingNames } from '../paging.ts';

type TransferOptions = AccountOptions & { reference: string };

const transferNames = { amountMinor: '<amount>', reference: '--reference' };
const referenceHelp = 'your own name for it; the same one again changes nothing';

function balance(options: AccountOptions): Promise<void> {
  return withAccount(options, async ({ db, account, money }) => {
    const balanceMinor = await balanceOf(db, account.id);
    const unused = account.funding === 'external' ? ' Orders do not use it, because funding is external.' : '';
    print(
      options,
      { balanceMinor, currency: account.currency },
      () => `The wallet holds ${money(balanceMinor)}.${unused}`,
    );
  });
}

function ledger(options: AccountOptions & { limit: string; cursor?: string }): Promise<void> {
  const query = accepted(
    validate(pageQuery, { limit: options.limit, cursor: options.cursor, order: 'desc' }),
    pagingNames,
  );
  return withAccount(options, async ({ db, account, money }) => {
    const page = mapPage(await listEntries(db, account.id, query), (entry) => entryView(entry, account.currency));
    const rows = page.data.map((entry) => [
      localTime(entry.createdAt, account.timeZone),
      entry.type,
      money(entry.amountMinor),
      money(entry.balanceMinor),
      entry.reference,
      entry.orderId,
    ]);
    const headings = ['Time', 'Type', 'Amount>', 'Balance>', 'Reference', 'Order'];
    print(options, page, () => table(headings, rows, 'The ledger is empty.') + moreRows(page));
  });
}

function transferOf({ amount }: AccountScope, typed: string, { reference }: TransferOptions): Transfer {
  return accepted(validate(transfer, { amountMinor: amount(typed, '<amount>'), reference }), transferNames);
}

function add(typed: string, options: TransferOptions): Promise<void> {
  return withAccount(options, async (scope) => {
    const input = transferOf(scope, typed, options);
    const credit = await scope.change((books) => creditWallet(books, input), transferNames);
    print(options, credit, () =>
      credit.replayed
        ? `${scope.money(credit.amountMinor)} was added under this reference before, so nothing changed.`
        : `Added ${scope.money(credit.amountMinor)}. The wallet holds ${scope.money(credit.balanceMinor)}.`,
    );
  });
}

function refund(orderId: string, typed: string, options: TransferOptions): Promise<void> {
  return withAccount(options, async (scope) => {
    const input = transferOf(scope, typed, options);
    const result = await scope.change((books) => refundOrder(books, orderId, input), transferNames);
    print(options, result, () =>
      result.replayed
        ? `${scope.money(result.amountMinor)} was refunded under this reference before, so nothing changed.`
        : `Refunded ${scope.money(result.amountMinor)} of ${result.orderId}.`,
    );
  });
}

export function define(command: Command): void {
  accountOptions(command.command('balance', { isDefault: true }).description('show the balance')).action(balance);
  pageOptions(accountOptions(command.command('ledger').description('list entries, newest first'))).action(ledger);
  accountOptions(command.command('add <amount>').description('add funds'))
    .requiredOption('--reference <text>', referenceHelp)
    .action(add);
  accountOptions(command.command('refund <order-id> <amount>').description('refund an order, or part of it'))
    .requiredOption('--reference <text>', referenceHelp)
    .action(refund);
  examples(command, 'wallet', 'wallet add 500.00 --reference 2027-01', 'wallet ledger --limit 50');
}
