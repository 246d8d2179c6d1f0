import type { ComponentChildren, VNode } from 'preact';
import { Notice } from '../../ui/components.tsx';

/** For the `scripts` of a page with a `PasskeyForm`. It asks the authenticator, then sends the form as usual. */
export const passkeyScript = `
const base64url = (buffer) =>
  btoa(String.fromCharCode(...new Uint8Array(buffer))).replaceAll('+', '-').replaceAll('/', '_').replaceAll('=', '');
const bytes = (text) => Uint8Array.from(atob(text.replaceAll('-', '+').replaceAll('_', '/')), (c) => c.charCodeAt(0));
const troubles = {
  NotAllowedError: 'No passkey was used. Try again when you are ready.',
  InvalidStateError: 'This device already holds one of your passkeys. Use another device.',
  SecurityError: 'Passkeys work only at the public address of Countersign, which must be a name such as localhost.',
};
for (const form of document.querySelectorAll('form[data-passkey]')) {
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    const trouble = form.querySelector('[data-trouble]');
    trouble.hidden = true;
    try {
      const decode = (name, value) => (name === 'challenge' ? bytes(value) : value);
      const publicKey = JSON.parse(form.dataset.options, decode);
      for (const holder of [publicKey.user ?? [], publicKey.allowCredentials ?? publicKey.excludeCredentials].flat()) {
        holder.id = bytes(holder.id);
      }
      const { id, type, response } = await navigator.credentials[form.dataset.passkey]({ publicKey });
      const answer = { transports: response.getTransports?.() };
      for (const name of ['clientDataJSON', 'attestationObject', 'authenticatorData', 'signature']) {
        if (response[name]) answer[name] = base64url(response[name]);
      }
      form.elements.credential.value = JSON.stringify({ id, rawId: id, type, response: answer });
      form.submit();
    } catch (error) {
      trouble.textContent = troubles[error.name] ?? 'This browser could not use a passkey. Try another browser.';
      trouble.hidden = false;
    }
  });
}
`;

interface Props {
  ceremony: 'get' | 'create';
  options: object;
  /** Why the last try was refused. */
  error?: string;
  action?: string;
  children: ComponentChildren;
}

export function PasskeyForm({ ceremony, options, error, action, children }: Props): VNode {
  return (
    <form method="post" action={action} class="stack" data-passkey={ceremony} data-options={JSON.stringify(options)}>
      <input type="hidden" name="credential" />
      <p class="notice bad" role="alert" data-trouble hidden={!error}>
        {error}
      </p>
      <noscript>
        <Notice tone="warn">A passkey needs JavaScript. Switch it on for this page.</Notice>
      </noscript>
      {children}
    </form>
  );
}
