import type { VNode } from 'preact';
import { amountOf } from '../approvals/wording.ts';
import type { Refusal } from '../kernel/refusal.ts';
import { sizes } from '../kernel/sizes.ts';
import { PasskeyForm } from '../signin/passkeys/passkey-form.tsx';
import { CsrfField } from '../signin/signed-in.tsx';
import { Card, Text } from '../ui/components.tsx';
import { Button, Field } from '../ui/controls.tsx';
import { errorsByField } from '../ui/read-form.ts';
import type { Reviewer } from './reviewer.ts';

/** A form that was sent and refused. */
export interface Attempt {
  fields: Record<string, string>;
  refusal: Refusal;
}

interface Props {
  reviewer: Reviewer;
  attempt?: Attempt;
}

// No form has an action: each posts to the page's own URL, so the link's token is never in a reply.

function Intent({ reviewer, decision }: Props & { decision: string }): VNode {
  return (
    <>
      <input type="hidden" name="decision" value={decision} />
      {reviewer.signedIn && <CsrfField signedIn={reviewer.signedIn} />}
    </>
  );
}

/** What was typed comes back with its error, and takes the focus, which also scrolls to it. */
function typedField(name: string, attempt?: Attempt): { name: string; [attribute: string]: unknown } {
  const error = errorsByField(attempt?.refusal)[name];
  const value = error && attempt?.fields[name]?.slice(0, sizes.noteCharacters);
  return { name, error, value, autofocus: Boolean(error), required: true, autocomplete: 'off' };
}

function ApproveForm({ reviewer, attempt, passkeyOptions }: Props & { passkeyOptions?: object }): VNode {
  const amount = amountOf(reviewer.approval);
  const approve = amount ? `Approve ${amount}` : 'Approve';
  if (passkeyOptions) {
    return (
      <PasskeyForm ceremony="get" options={passkeyOptions}>
        <Intent reviewer={reviewer} decision="approve" />
        <p class="muted small">Your passkey signs this exact request, and nothing else.</p>
        <Button kind="primary">{approve} with passkey</Button>
      </PasskeyForm>
    );
  }
  return (
    <form method="post" class="stack">
      <Intent reviewer={reviewer} decision="approve" />
      <Field
        {...typedField('confirmation', attempt)}
        label={amount ? 'Type the total to approve' : 'Type “approve” to approve'}
        hint={amount && `The total is ${amount}.`}
        inputmode={amount ? 'decimal' : undefined}
        autocapitalize="none"
      />
      <Button kind="primary">{approve}</Button>
    </form>
  );
}

export function DecisionCard(props: Props & { passkeyOptions?: object }): VNode {
  const { reviewer, attempt } = props;
  return (
    <Card title="Your decision">
      <ApproveForm {...props} />
      <form method="post" class="stack other-way">
        <Intent reviewer={reviewer} decision="reject" />
        <Field
          {...typedField('reason', attempt)}
          label="Or give a reason to reject"
          hint="The agent is told why. A rejection is final."
          maxlength={sizes.noteCharacters}
        />
        <Button kind="danger">Reject</Button>
      </form>
      <p class="muted small">
        You are deciding as <Text>{reviewer.person.name}</Text>.
      </p>
    </Card>
  );
}

export function WithdrawForm({ reviewer, attempt }: Props): VNode {
  return (
    <form method="post" class="stack other-way">
      <Intent reviewer={reviewer} decision="withdraw" />
      <Field
        {...typedField('confirmation', attempt)}
        label="Changed your mind?"
        hint="Type “withdraw” to take the approval back before it is used."
        autocapitalize="none"
      />
      <Button kind="danger">Withdraw approval</Button>
    </form>
  );
}
