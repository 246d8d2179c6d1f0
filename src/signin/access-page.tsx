import type { VNode } from 'preact';
import type { Person } from '../accounts/store.ts';
import { plural } from '../kernel/visible-text.ts';
import { Card, Notice } from '../ui/components.tsx';
import { Button, Choice } from '../ui/controls.tsx';
import type { Page } from '../ui/layout.tsx';
import { codeMinutes, type IssuedCode } from './codes.ts';
import { PasskeyForm, passkeyScript } from './passkeys/passkey-form.tsx';
import { Heading, Post } from './security-page.tsx';
import { CsrfField, consoleFrame, type SignedIn } from './signed-in.tsx';

export interface Access {
  signedIn: SignedIn;
  person: Person;
  sessionCount: number;
  /** Left out when the owner has no passkey to confirm with. */
  passkeyOptions?: object;
  issued?: IssuedCode;
  error?: string;
}

function Purpose({ person }: { person: Person }): VNode {
  if (!person.hasPasskey) {
    return (
      <p>
        <input type="hidden" name="purpose" value="enrol" />A one-time code lets {person.name} add a first passkey.
      </p>
    );
  }
  return (
    <fieldset>
      <legend>What is it for?</legend>
      <Choice
        type="radio"
        name="purpose"
        value="enrol"
        checked
        label="Adding a passkey"
        hint="Any others keep working."
      />
      <Choice
        type="radio"
        name="purpose"
        value="recover"
        label="Replacing a lost passkey"
        hint="All others stop working once the new one is added."
      />
    </fieldset>
  );
}

function CodeCard({ signedIn, person, passkeyOptions, issued, error }: Access): VNode {
  if (issued) {
    return (
      <Card title="One-time code">
        <pre>{issued.code}</pre>
        <p>
          It is shown once, and works for {codeMinutes} minutes at <code>{new URL('/enrol', issued.url).href}</code>.
        </p>
        <Notice tone="warn">
          Hand it over in person or by phone. Never mail it, or put it where an agent can read it.
        </Notice>
        {person.id === signedIn.person.id && (
          <Button kind="primary" href={issued.url}>
            Use it on this device
          </Button>
        )}
      </Card>
    );
  }
  if (!passkeyOptions) {
    return (
      <Card title="Passkey code">
        <p>Only an owner who has a passkey can make a code here. Until you have one, run this on the server:</p>
        <pre>countersign login --enrol --person {person.id}</pre>
      </Card>
    );
  }
  return (
    <Card title="Passkey code">
      <PasskeyForm ceremony="get" options={passkeyOptions} error={error}>
        <CsrfField signedIn={signedIn} />
        <Purpose person={person} />
        <Button kind="primary">Confirm with your passkey</Button>
      </PasskeyForm>
    </Card>
  );
}

/** An owner's view of one person. */
export function accessPage(access: Access): Page {
  const { signedIn, person, sessionCount, error } = access;
  const body = (
    <>
      <Heading title="Passkeys and sessions" person={person} />
      <CodeCard {...access} />
      <Card title="Sessions">
        <p>{sessionCount === 0 ? 'Not signed in anywhere.' : `Signed in on ${plural(sessionCount, 'browser')}.`}</p>
        {sessionCount > 0 && (
          <Post signedIn={signedIn} action={`/security/people/${person.id}/signout`}>
            Sign out everywhere
          </Post>
        )}
      </Card>
    </>
  );
  return { ...consoleFrame, title: 'Passkeys and sessions', status: error ? 403 : 200, scripts: [passkeyScript], body };
}
