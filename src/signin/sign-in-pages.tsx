import type { ComponentChildren } from 'preact';
import type { Config } from '../kernel/config.ts';
import { Card, Notice, Text } from '../ui/components.tsx';
import { Button, Field } from '../ui/controls.tsx';
import type { Page } from '../ui/layout.tsx';
import { codeMinutes } from './codes.ts';
import { whereMailGoes } from './links.ts';
import { PasskeyForm, passkeyScript } from './passkeys/passkey-form.tsx';

export const narrow =
  'main { max-width: 28rem; } .or { margin: 0; color: var(--muted); font-size: 0.875rem; text-align: center; }';

export interface SignInState {
  returnTo?: string;
  email?: string;
  emailError?: string;
  passkeyError?: string;
  notice?: string;
}

const addressField = { name: 'email', type: 'email', autocomplete: 'email', required: true };

function page(title: string, status: number | undefined, children: ComponentChildren): Page {
  return { title, status, styles: [narrow], body: <Card>{children}</Card> };
}

export function signInPage(passkeyOptions: object, state: SignInState, status?: number): Page {
  const returnTo = <input type="hidden" name="next" value={state.returnTo} />;
  const content = (
    <>
      <h1>Sign in</h1>
      {state.notice && <Notice tone="warn">{state.notice}</Notice>}
      <form method="post" action="/signin" class="stack">
        {returnTo}
        <Field {...addressField} label="Email address" value={state.email} error={state.emailError} />
        <Button kind="primary">Mail me a sign-in link</Button>
      </form>
      <p class="or">or</p>
      <PasskeyForm ceremony="get" options={passkeyOptions} action="/signin/passkey" error={state.passkeyError}>
        {returnTo}
        <Button>Sign in with a passkey</Button>
      </PasskeyForm>
      <p class="muted small">
        Adding a passkey, or lost one? <a href="/enrol">Enter your code</a>.
      </p>
    </>
  );
  return { ...page('Sign in', status, content), scripts: [passkeyScript] };
}

/** The same for every address, known or not. */
export function linkSentPage(config: Config): Page {
  return page(
    'Check your mail',
    200,
    <>
      <h1>Check your mail</h1>
      <p>If that address belongs to someone here, a link is on its way. It works once, within {codeMinutes} minutes.</p>
      <p class="muted small">{whereMailGoes(config)}</p>
      <a href="/signin">Use another address, or a passkey</a>
    </>,
  );
}

interface LinkState {
  accountName: string;
  asksAddress: boolean;
  email: string;
  error?: string;
}

export function openLinkPage({ accountName, asksAddress, email, error }: LinkState): Page {
  return page(
    'Finish signing in',
    error ? 400 : 200,
    <>
      <h1>
        Sign in to <Text>{accountName}</Text>
      </h1>
      <form method="post" class="stack">
        {asksAddress && (
          <Field
            {...addressField}
            label="Confirm your email address"
            hint="This keeps a mail scanner from using up your link."
            value={email}
            error={error}
          />
        )}
        <Button kind="primary">Sign in</Button>
      </form>
    </>,
  );
}
