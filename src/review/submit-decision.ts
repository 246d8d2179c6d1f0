import { isTurnRunning } from '../actions/conversations.ts';
import { conversationById } from '../actions/store.ts';
import { withdrawApproval } from '../approvals/cancel-approval.ts';
import { decideApproval, type Verdict } from '../approvals/decide-approval.ts';
import { refuseSettled } from '../approvals/refusals.ts';
import { statusAt } from '../approvals/status.ts';
import type { Approval } from '../approvals/store.ts';
import { amountOf } from '../approvals/wording.ts';
import type { Books } from '../db/books.ts';
import { invalidField, Refusal } from '../kernel/refusal.ts';
import { amountReadings } from '../kernel/typed-amount.ts';
import type { DecisionForm } from '../schemas/forms.ts';
import type { Services } from '../services.ts';
import { verifyAssertion, withProof } from '../signin/passkeys/assertion.ts';
import { approvalChallenge } from './passkey-approval.ts';
import type { Reviewer } from './reviewer.ts';

// Mail scanners press buttons, so every change takes something typed, or a passkey.

function refuseUnlessWord(word: string, typed: string): Refusal | undefined {
  return typed.trim().toLowerCase() === word ? undefined : invalidField('confirmation', `Type the word “${word}”.`);
}

function refuseConfirmation(approval: Approval, typed: string): Refusal | undefined {
  if (approval.amountMinor === null) return refuseUnlessWord('approve', typed);
  if (amountReadings(typed, approval.currency).includes(approval.amountMinor)) return;
  const fault = typed.trim() === '' ? 'Type the total to approve.' : 'That is not the total.';
  return invalidField('confirmation', `${fault} It is ${amountOf(approval)}.`);
}

/** A chat's approval can be decided here too, and waits for the assistant's turn just as the chat's button does. */
async function decideBetweenTurns(
  books: Books,
  { keyring }: Services,
  approval: Approval,
  verdict: Verdict,
): Promise<Approval | Refusal> {
  const conversation = approval.hostId
    ? await books.one(conversationById.of(approval.conversationId ?? ''))
    : undefined;
  if (!conversation || !isTurnRunning(conversation, books.now)) return decideApproval(books, keyring, verdict);
  return new Refusal('turn_in_progress', 'The assistant is still responding in its chat. Try again in a minute.');
}

async function approveWithPasskey(
  services: Services,
  reviewer: Reviewer,
  verdict: Verdict,
  credential: string,
): Promise<Approval | Refusal> {
  const { value, nonce } = approvalChallenge(services, reviewer);
  const challenge = { value, expiresAt: reviewer.approval.expiresAt };
  const proof = await verifyAssertion(
    services,
    credential,
    (signed) => (signed === value ? challenge : undefined),
    verdict.personId,
  );
  if (proof instanceof Refusal) return proof;
  const assertion = { ...proof.assertion, nonce };
  return services.writer.run(reviewer.origin, (books) =>
    withProof(books, proof, () =>
      decideBetweenTurns(books, services, reviewer.approval, { ...verdict, method: 'passkey', assertion }),
    ),
  );
}

export async function submitDecision(
  services: Services,
  reviewer: Reviewer,
  form: DecisionForm,
): Promise<Approval | Refusal> {
  const { writer, clock } = services;
  const { approval, person, origin, method } = reviewer;
  if (form.decision === 'withdraw') {
    return (
      refuseUnlessWord('withdraw', form.confirmation) ??
      writer.run(origin, (books) => withdrawApproval(books, approval.id, person.id))
    );
  }

  const status = statusAt(approval, clock.now());
  if (status !== 'pending') return refuseSettled({ ...approval, status });
  const verdict: Verdict = { approvalId: approval.id, personId: person.id, decision: 'approved', method };
  if (form.decision === 'reject') {
    if (form.reason === '') return invalidField('reason', 'Say why, in a few words.');
    return writer.run(origin, (books) =>
      decideBetweenTurns(books, services, approval, { ...verdict, decision: 'rejected', reason: form.reason }),
    );
  }
  if (person.hasPasskey) return approveWithPasskey(services, reviewer, verdict, form.credential);
  return (
    refuseConfirmation(approval, form.confirmation) ??
    writer.run(origin, (books) => decideBetweenTurns(books, services, approval, verdict))
  );
}
