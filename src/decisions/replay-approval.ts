import { callDigests } from '../actions/call-digests.ts';
import { isValidlySigned } from '../approvals/signed-approval.ts';
import type { Approval } from '../approvals/store.ts';
import type { AuditEvent } from '../db/log-head.ts';
import { differingFields, digestOf } from '../kernel/digest.ts';
import { orderDigest } from '../orders/passage.ts';
import type { Purchase } from '../schemas/orders.ts';
import type { Keyring } from '../signing/keyring.ts';

/** Fields of a record, as its events say that they must be. */
export type Expected = Record<string, unknown>;

export function splitType({ type }: AuditEvent): { type: string; test: boolean } {
  const test = type.startsWith('test.');
  return { type: test ? type.slice('test.'.length) : type, test };
}

/** What an event that makes a record says of it, beside its own data. */
export function birthOf(event: AuditEvent): Expected {
  return { seq: event.seq, createdAt: event.at, correlationId: event.correlationId, test: splitType(event).test };
}

export function pick(data: Record<string, unknown>, names: string[]): Expected {
  return Object.fromEntries(names.map((name) => [name, data[name] ?? null]));
}

const unsettled = pick({}, [
  'decision',
  'approver',
  'method',
  'reason',
  'decidedAt',
  'assertionDigest',
  'cancelCause',
  'replacedBy',
  'consumedAt',
  'consumedBy',
  'chargedMinor',
]);

/** A decision record after one more of its events. */
export function replayApproval(before: Expected, event: AuditEvent): Expected {
  const { data, at } = event;
  const { type } = splitType(event);
  const status = type.slice('approval.'.length);
  switch (type) {
    case 'approval.requested': {
      const terms = pick(data, [
        'agentId',
        'kind',
        'reference',
        'digest',
        'amountMinor',
        'currency',
        'triggers',
        'thresholdMinor',
        'expiresAt',
      ]);
      return { ...birthOf(event), ...terms, ...unsettled, status: 'pending' };
    }
    case 'approval.tainted':
      return { ...before, triggers: [before.triggers, 'tainted'].flat() };
    case 'approval.approved':
    case 'approval.rejected':
      return {
        ...before,
        ...pick(data, ['approver', 'method', 'reason', 'assertionDigest']),
        status,
        decision: status,
        decidedAt: at,
      };
    case 'approval.consumed':
      // No record has this status, so a second use, or one with no yes before it, always shows.
      if (before.status !== 'approved') return { ...before, status: 'misused' };
      return {
        ...before,
        status,
        consumedAt: at,
        consumedBy: data.orderId ?? data.actionId,
        ...pick(data, ['chargedMinor']),
      };
    case 'approval.cancelled':
      return { ...before, status, cancelCause: data.cause, ...pick(data, ['replacedBy']) };
    case 'approval.expired':
      return { ...before, status };
    default:
      return before;
  }
}

/** The log holds a passkey's assertion by its digest. */
export function comparableApproval(approval: Approval): Expected {
  return { ...approval, assertionDigest: approval.assertion && digestOf(approval.assertion) };
}

// Faults are phrases that complete "The record …".

export function differences(expected: Expected, row: object): string[] {
  const stored = row as Expected;
  // Most fields are plain values, and only those that are not the same need the dearer comparison.
  const unlike = Object.fromEntries(Object.entries(expected).filter(([name, value]) => stored[name] !== value));
  const names = differingFields(unlike, stored);
  return names.length === 0 ? [] : [`differs from its events in: ${names.join(', ')}`];
}

const altered = 'holds a request that is not the one in its digest';

export function purchaseFaults(
  { reference, currency, digest }: Pick<Approval, 'reference' | 'currency' | 'digest'>,
  purchase: Purchase,
  totalMinor: number | null,
): string[] {
  const { items, taxMinor, shippingMinor } = purchase;
  const addsUp =
    items.every((line) => line.totalMinor === line.unitPriceMinor * line.quantity) &&
    items.reduce((sum, line) => sum + line.totalMinor, taxMinor + shippingMinor) === totalMinor;
  return [
    ...(orderDigest(reference, currency, purchase) === digest ? [] : [altered]),
    ...(addsUp ? [] : ['has prices that do not add up to its total']),
  ];
}

export function subjectFaults(approval: Approval): string[] {
  if (approval.kind === 'order') return purchaseFaults(approval, approval.subject, approval.amountMinor);
  const { digest } = callDigests({ ...approval.subject, reference: approval.reference });
  return digest === approval.digest ? [] : [altered];
}

export type SignatureState = 'valid' | 'invalid' | 'none';

/** Only a yes is signed. */
export function signatureOf(keyring: Keyring, approval: Approval): SignatureState {
  const { decision, status, signedApproval } = approval;
  if (decision !== 'approved' && status !== 'approved' && signedApproval === null) return 'none';
  return isValidlySigned(keyring, approval) ? 'valid' : 'invalid';
}
