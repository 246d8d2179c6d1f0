export type NextMove = 'fix_request' | 'escalate' | 'wait' | 'resume' | 'ask_again' | 'retry';

/** One table gives each refusal its status, the agent's next move and its entry in the docs. */
export const refusals = {
  invalid_request: { status: 400, next: 'fix_request', title: 'The request is not valid' },
  unauthorized: { status: 401, next: 'escalate', title: 'The key is missing, unknown or revoked' },
  insufficient_funds: { status: 402, next: 'escalate', title: 'The wallet holds too little' },
  approval_required: { status: 403, next: 'wait', title: 'A person must approve this' },
  approval_rejected: { status: 403, next: 'escalate', title: 'A person said no' },
  approval_invalid: { status: 403, next: 'escalate', title: 'The approval is unknown, cancelled or unverifiable' },
  forbidden: { status: 403, next: 'escalate', title: 'The caller may not do this' },
  agent_suspended: { status: 403, next: 'escalate', title: 'The agent is suspended' },
  no_principal: { status: 403, next: 'escalate', title: 'The agent has no active principal' },
  ip_blocked: { status: 403, next: 'escalate', title: 'The agent may not call from this address' },
  outside_mandate: { status: 403, next: 'escalate', title: 'The mandate does not allow this' },
  too_many_approvals: { status: 403, next: 'escalate', title: 'The agent has asked too often' },
  limit_exceeded: { status: 403, next: 'escalate', title: 'A spending limit would be passed' },
  not_found: { status: 404, next: 'escalate', title: 'There is no such thing' },
  price_changed: { status: 409, next: 'fix_request', title: 'The total is not the one expected' },
  approval_mismatch: { status: 409, next: 'escalate', title: 'The approval is for a different request' },
  reference_conflict: { status: 409, next: 'escalate', title: 'The reference belongs to a different request' },
  approval_consumed: { status: 409, next: 'escalate', title: 'The approval has been used' },
  already_decided: { status: 409, next: 'escalate', title: 'This has already been settled' },
  turn_in_progress: { status: 409, next: 'wait', title: 'The assistant is still responding' },
  approval_expired: { status: 410, next: 'ask_again', title: 'The approval has expired' },
  too_large: { status: 413, next: 'fix_request', title: 'The request is too large' },
  unknown_item: { status: 422, next: 'fix_request', title: 'An item is not in the catalog' },
  rate_limited: { status: 429, next: 'retry', title: 'Too many requests' },
  internal_error: { status: 500, next: 'escalate', title: 'Countersign failed' },
  unavailable: { status: 503, next: 'retry', title: 'Countersign cannot take the request now' },
} as const satisfies Record<string, { status: number; next: NextMove; title: string }>;

export type RefusalCode = keyof typeof refusals;

export interface FieldError {
  /** Such as `items[2].quantity`; empty for the request as a whole. */
  path: string;
  message: string;
}

/** A no. It is returned, never thrown, because its audit event must commit too. */
export class Refusal {
  constructor(
    readonly code: RefusalCode,
    readonly detail: string,
    /** Further members of the problem document. */
    readonly evidence: { next?: NextMove; [member: string]: unknown } = {},
    /** Members that are costly to make, and so are made only with the document. */
    readonly describe?: () => object,
  ) {}

  get errors(): FieldError[] {
    return (this.evidence.errors ?? []) as FieldError[];
  }
}

const errorsListed = 100;

export function invalidFields(errors: FieldError[], code: RefusalCode = 'invalid_request'): Refusal {
  const [first] = errors;
  const cause = first?.path ? `${first.path}: ${first.message}` : first?.message;
  const others = errors.length > 1 ? ` (and ${errors.length - 1} more)` : '';
  return new Refusal(code, `${cause}${others}`, { errors: errors.slice(0, errorsListed) });
}

export function invalidField(path: string, message: string, code: RefusalCode = 'invalid_request'): Refusal {
  return invalidFields([{ path, message }], code);
}

/** Also the answer for another account's or agent's id, so that ids reveal nothing. */
export function notFound(thing: string): Refusal {
  return new Refusal('not_found', `There is no such ${thing}.`);
}

/** The database or the queue cannot take the work now. Sending the same request again is safe. */
export class Unavailable extends Error {}
