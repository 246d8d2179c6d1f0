import type { Books } from '../db/books.ts';
import { notFound, Refusal } from '../kernel/refusal.ts';
import type { ActionView, OutcomeReport } from '../schemas/actions.ts';
import { actionById, actions, actionView } from './store.ts';

/** Closes an action's trail. The first report stands, and sending it again is harmless. */
export async function reportOutcome(
  books: Books,
  actionId: string,
  { status, detail }: OutcomeReport,
): Promise<ActionView | Refusal> {
  const action = await books.one(actionById.of(actionId));
  if (action?.agentId !== books.origin.actor) return notFound('action');
  if (action.outcome?.status === status) return actionView(action);
  if (action.outcome)
    return new Refusal('already_decided', `This action has already been reported as ${action.outcome.status}.`);
  const { agentId, approvalId, correlationId, test } = action;
  // A tool's own words may hold a secret, and the log can never be edited, so `detail` stays out of it.
  books.record(`action.${status}`, { actionId, agentId, approvalId }, { correlationId, test });
  return actionView(books.put(actions, { ...action, outcome: { status, detail: detail ?? null, at: books.now } }));
}
