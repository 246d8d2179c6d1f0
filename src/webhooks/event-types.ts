import { invalidFields, type Refusal } from '../kernel/refusal.ts';

const happenings = {
  order: ['placed', 'refused', 'refunded'],
  approval: ['requested', 'approved', 'rejected', 'expired', 'cancelled', 'consumed', 'tainted'],
  action: ['allowed', 'refused', 'resent', 'succeeded', 'failed'],
  conversation: ['opened', 'tainted', 'turn_set'],
  wallet: ['credited'],
  account: ['created', 'updated', 'restored'],
  agent: ['created', 'updated'],
  person: ['added', 'removed'],
  key: ['issued', 'revoked'],
  catalog: ['updated', 'withdrawn'],
  tool: ['registered', 'removed'],
  passkey: ['code_issued', 'enrolled', 'removed'],
  session: ['link_issued', 'started', 'ended'],
  signing_key: ['added'],
  mail: ['retried'],
  webhook: ['created', 'updated', 'secret_rotated', 'removed'],
};

/** What a webhook can ask for by name. A test agent's events have `test.` in front. */
export const eventTypes: string[] = Object.entries(happenings).flatMap(([subject, verbs]) =>
  verbs.map((verb) => `${subject}.${verb}`),
);

/** Not even `*` matches a test event, so a receiver that pays on what it gets never pays for a test. */
export function matchesType(pattern: string, type: string): boolean {
  if (pattern === '*') return !type.startsWith('test.');
  return pattern.endsWith('.*') ? type.startsWith(pattern.slice(0, -1)) : pattern === type;
}

/** A misspelt type would otherwise just never arrive. */
export function refuseUnknownTypes(patterns: string[]): Refusal | undefined {
  const isKnown = (pattern: string): boolean =>
    eventTypes.some((type) => matchesType(pattern, type) || matchesType(pattern, `test.${type}`));
  const message = 'There is no such event type. Give one such as order.placed, order.*, test.order.placed or *.';
  const errors = patterns.flatMap((pattern, at) => (isKnown(pattern) ? [] : [{ path: `types[${at}]`, message }]));
  return errors.length > 0 ? invalidFields(errors) : undefined;
}
