import type { Instant } from '../kernel/time.ts';
import type { TokenKind } from '../proof/token-types.ts';
import type { Claims, Keyring } from '../signing/keyring.ts';
import type { Approval } from './store.ts';

function kindOf(approval: Approval): TokenKind {
  return approval.test ? 'test-approval' : 'approval';
}

function claimsOf(approval: Approval): Claims {
  return {
    jti: approval.id,
    sub: approval.agentId,
    accountId: approval.accountId,
    amountMinor: approval.amountMinor,
    currency: approval.currency,
    reference: approval.reference,
    digest: approval.digest,
    approver: approval.approver,
    // Rounded up, so that the token never lapses before its record does.
    exp: Math.ceil(Date.parse(approval.expiresAt) / 1000),
  };
}

export function signApproval(keyring: Keyring, approval: Approval, now: Instant): string {
  return keyring.sign(kindOf(approval), claimsOf(approval), now);
}

/** True when the record says exactly what was signed. Without `now`, a token past its deadline still counts. */
export function isValidlySigned(keyring: Keyring, approval: Approval, now?: Instant): boolean {
  const signed = approval.signedApproval && keyring.verify(kindOf(approval), approval.signedApproval, now);
  return signed ? Object.entries(claimsOf(approval)).every(([name, value]) => signed[name] === value) : false;
}
