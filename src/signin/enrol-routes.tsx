import type { Router } from '@koa/router';
import type { Context } from 'koa';
import { accountOf } from '../accounts/store.ts';
import { Refusal, refusals } from '../kernel/refusal.ts';
import { sizes } from '../kernel/sizes.ts';
import { validate } from '../kernel/validate.ts';
import { enrolmentForm } from '../schemas/forms.ts';
import type { Services } from '../services.ts';
import { Card, Notice, Text } from '../ui/components.tsx';
import { Button, Field } from '../ui/controls.tsx';
import { withForm } from '../ui/read-form.ts';
import { seeOther, sendPage } from '../ui/send-page.tsx';
import { enrolmentPurposes, findCode, type HeldCode } from './codes.ts';
import { setSessionCookie } from './cookie.ts';
import { enrolPasskey } from './passkeys/enrol-passkey.ts';
import { PasskeyForm, passkeyScript } from './passkeys/passkey-form.tsx';
import { registrationOptions, verifyRegistration } from './passkeys/registration.ts';
import { narrow } from './sign-in-pages.tsx';
import { originOf } from './signed-in.tsx';

function askForCode(ctx: Context, error?: string): void {
  const body = (
    <Card>
      <h1>Add a passkey</h1>
      <p>
        This takes a one-time code, which is never mailed. Get one from an owner who has a passkey, or run{' '}
        <code>countersign login --enrol</code> on the server.
      </p>
      <form method="get" action="/enrol" class="stack">
        <Field
          name="code"
          label="Code"
          error={error}
          required
          autocomplete="off"
          autocapitalize="none"
          spellcheck={false}
        />
        <Button kind="primary">Continue</Button>
      </form>
    </Card>
  );
  sendPage(ctx, { title: 'Add a passkey', status: error ? 404 : 200, styles: [narrow], body });
}

export function addEnrolRoutes(router: Router, services: Services): void {
  const { db, writer, keyring, config, clock } = services;

  async function offerPasskey(ctx: Context, held: HeldCode, name: string, refusal?: Refusal): Promise<void> {
    const account = await accountOf(db, held.person.accountId);
    const options = await registrationOptions(services, held, account);
    const body = (
      <Card>
        <h1>Add a passkey</h1>
        <p>
          For <Text>{held.person.name}</Text> at <Text>{account.name}</Text>. Approving and signing in will then need
          it, so an agent that can read your mail can do neither.
        </p>
        {held.code.purpose === 'recover' && <Notice tone="warn">It replaces all your other passkeys here.</Notice>}
        <PasskeyForm ceremony="create" options={options} error={refusal?.detail}>
          <Field
            name="name"
            label="Name it"
            hint="Such as the device or app that keeps it."
            value={name}
            required
            maxlength={sizes.nameCharacters}
          />
          <Button kind="primary">Create passkey</Button>
        </PasskeyForm>
      </Card>
    );
    const status = refusal && refusals[refusal.code].status;
    sendPage(ctx, { title: 'Add a passkey', status, styles: [narrow], scripts: [passkeyScript], body });
  }

  async function enrol(
    ctx: Context,
    held: HeldCode,
    secret: string,
    fields: Record<string, string>,
  ): Promise<string | Refusal> {
    const form = validate(enrolmentForm, fields);
    if (form instanceof Refusal) return form;
    const credential = await verifyRegistration(services, held, form.credential);
    if (credential instanceof Refusal) return credential;
    return writer.run(originOf(ctx, held.person), (books) =>
      enrolPasskey(books, keyring, secret, { ...credential, name: form.name }),
    );
  }

  async function answer(ctx: Context, fields?: Record<string, string>): Promise<void> {
    const secret = String(ctx.params.code ?? ctx.query.code ?? '');
    if (secret === '') return askForCode(ctx);
    const held = await findCode(db, keyring, { secret, purposes: enrolmentPurposes, now: clock.now() });
    if (!held) return askForCode(ctx, 'That code is mistyped, has expired or has been used.');
    const result = fields && (await enrol(ctx, held, secret, fields));
    if (typeof result !== 'string') return offerPasskey(ctx, held, fields?.name ?? 'My passkey', result);
    setSessionCookie(ctx, config, result);
    seeOther(ctx, '/security');
  }

  router.get('/enrol{/:code}', (ctx) => answer(ctx));
  router.post('/enrol{/:code}', withForm(answer));
}
