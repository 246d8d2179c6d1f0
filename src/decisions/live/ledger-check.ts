import type { AuditEvent } from '../../db/log-head.ts';
import { type WalletEntry, walletEntries } from '../../wallet/store.ts';
import { differences, pick } from '../replay-approval.ts';
import { whereWithin } from '../seq-span.ts';
import type { LiveScope } from './record-check.ts';
import { strayFaults } from './store.ts';

const entryTypes: Record<string, WalletEntry['type']> = {
  'wallet.credited': 'credit',
  'order.placed': 'debit',
  'order.refunded': 'refund',
};

/** Holds each entry against its event, and each balance against the sum of the entries up to it. */
export class LedgerCheck {
  private balanceMinor = 0;
  private found = 0;

  constructor(private readonly scope: LiveScope) {}

  async add(run: AuditEvent[]): Promise<void> {
    const { session, accountId, report } = this.scope;
    const moves = run.filter(({ type, data }) => type in entryTypes && data.entry);
    const [first, last] = [moves[0], moves.at(-1)];
    if (!first || !last) return;
    const span = { start: first.seq, end: last.seq + 1 };
    const rows = await session.rows(walletEntries, (query) => whereWithin(query, accountId, span));
    const entries = new Map(rows.map((entry) => [entry.seq, entry]));

    for (const { seq, type, at, data } of moves) {
      const logged = data.entry as Pick<WalletEntry, 'id' | 'amountMinor' | 'balanceMinor'>;
      const name = `Ledger entry ${logged.id}`;
      const sumMinor = this.balanceMinor + logged.amountMinor;
      if (logged.balanceMinor !== sumMinor) {
        report(`${name} gives a balance of ${logged.balanceMinor} minor units, but the ledger adds up to ${sumMinor}.`);
      }
      if (logged.amountMinor !== (type === 'order.placed' ? -Number(data.totalMinor) : data.amountMinor)) {
        report(`${name} is not for the amount of event ${seq}, ${type}.`);
      }
      // Going on from the logged balance reports a break once, and not at every later entry.
      this.balanceMinor = logged.balanceMinor;

      const entry = entries.get(seq);
      if (entry) this.found++;
      const expected = { ...logged, type: entryTypes[type], createdAt: at, ...pick(data, ['reference', 'orderId']) };
      const faults = entry ? differences(expected, entry) : [`is missing, though event ${seq} made it`];
      for (const fault of faults) report(`${name} ${fault}.`);
    }
  }

  async finish(): Promise<void> {
    const { session, accountId, report } = this.scope;
    (await strayFaults(session, walletEntries.name, accountId, this.found)).forEach(report);
  }
}
