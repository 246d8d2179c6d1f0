import type { RefusalCode } from '../kernel/refusal.ts';

/** What either gate can answer, for the OpenAPI document. */
export const gateRefusalCodes: RefusalCode[] = [
  'agent_suspended',
  'no_principal',
  'reference_conflict',
  'limit_exceeded',
  'too_many_approvals',
  'approval_required',
  'approval_rejected',
  'approval_invalid',
  'approval_mismatch',
  'approval_consumed',
  'approval_expired',
];
