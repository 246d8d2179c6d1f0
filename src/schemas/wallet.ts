import { z } from 'zod';
import { amountMinor, currency, id, instant, reference } from './common.ts';

/** A credit or a refund. */
export const transfer = z.strictObject({
  amountMinor: amountMinor.min(1, 'The amount must be above zero.'),
  reference,
});
export type Transfer = z.output<typeof transfer>;

export const wallet = z.object({ balanceMinor: amountMinor, currency }).meta({ id: 'Wallet' });
export type WalletView = z.output<typeof wallet>;

export const walletEntry = z
  .object({
    id,
    type: z.enum(['credit', 'debit', 'refund']),
    amountMinor: z.int().describe('Negative for a debit.'),
    balanceMinor: amountMinor.describe('The balance after this entry.'),
    currency,
    reference,
    orderId: id.nullable(),
    createdAt: instant,
  })
  .meta({ id: 'WalletEntry' });
export type WalletEntryView = z.output<typeof walletEntry>;

export const creditResult = walletEntry.extend({ replayed: z.boolean() });
export type CreditResult = z.output<typeof creditResult>;
