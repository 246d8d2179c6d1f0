import { setTimeout } from 'node:timers/promises';
import type { Router } from '@koa/router';
import type { Context } from 'koa';
import { accountOf } from '../accounts/store.ts';
import { Refusal, refusals } from '../kernel/refusal.ts';
import { validate } from '../kernel/validate.ts';
import { addressForm, returnPath } from '../schemas/forms.ts';
import type { Services } from '../services.ts';
import { limitByAddress } from '../ui/error-page.tsx';
import { errorsByField, withForm } from '../ui/read-form.ts';
import { seeOther, sendPage } from '../ui/send-page.tsx';
import { codeMinutes, findCode, signInPurposes } from './codes.ts';
import { readCookie, setCookie, setSessionCookie } from './cookie.ts';
import { deadLink, mailSignInLink, passkeyNeeded, redeemSignInLink } from './links.ts';
import { assertionOptions, verifyAssertion, withProof } from './passkeys/assertion.ts';
import { challengeFor, newChallenge } from './passkeys/challenge.ts';
import { endSessions, startSession } from './sessions.ts';
import { linkSentPage, openLinkPage, type SignInState, signInPage } from './sign-in-pages.tsx';
import { consoleHome, originOf, requireSignIn, signedInOf } from './signed-in.tsx';
import { peopleWithAddress } from './store.ts';

// Far longer than the write that a known address causes, so the time taken does not tell that it is known.
const steadyReplyMs = 150;

function safePath(path: unknown): string | undefined {
  return returnPath.safeParse(path).data;
}

export function addSignInRoutes(router: Router, services: Services): void {
  const { db, writer, keyring, config, clock } = services;

  async function showSignIn(ctx: Context, state: SignInState, refusal?: Refusal): Promise<void> {
    const options = await assertionOptions(services, newChallenge(services, 'sign in'));
    sendPage(ctx, signInPage(options, state, refusal && refusals[refusal.code].status));
  }

  function enter(ctx: Context, secret: string, returnTo?: string | null): void {
    setSessionCookie(ctx, config, secret);
    seeOther(ctx, returnTo ?? consoleHome);
  }

  async function askForLink(ctx: Context, fields: Record<string, string>): Promise<void> {
    const returnTo = safePath(fields.next);
    const form = validate(addressForm, fields);
    if (form instanceof Refusal) {
      return showSignIn(
        ctx,
        { returnTo, email: fields.email, emailError: 'Give an address such as name@example.com.' },
        form,
      );
    }
    const steady = setTimeout(steadyReplyMs);
    for (const { id, accountId } of await peopleWithAddress(db, form.email)) {
      const origin = { accountId, actor: 'system', correlationId: ctx.state.correlationId };
      await writer.run(origin, (books) => mailSignInLink(books, keyring, id, returnTo ?? null));
    }
    await steady;
    setCookie(ctx, config, 'address', form.email, codeMinutes * 60);
    sendPage(ctx, linkSentPage(config));
  }

  async function signInWithPasskey(ctx: Context, { credential = '', next }: Record<string, string>): Promise<void> {
    const returnTo = safePath(next);
    const proof = await verifyAssertion(services, credential, challengeFor(services, 'sign in'));
    if (proof instanceof Refusal) return showSignIn(ctx, { returnTo, passkeyError: proof.detail }, proof);
    const { accountId, personId } = proof.passkey;
    const secret = await writer.run(originOf(ctx, { accountId, id: personId }), (books) =>
      withProof(books, proof, () => startSession(books, keyring, personId, 'passkey')),
    );
    if (secret instanceof Refusal) return showSignIn(ctx, { returnTo, passkeyError: secret.detail }, secret);
    enter(ctx, secret, returnTo);
  }

  /** A GET only shows the form. */
  async function openLink(ctx: Context, fields?: Record<string, string>): Promise<void> {
    const secret = ctx.params.code;
    const held = await findCode(db, keyring, { secret, purposes: signInPurposes, now: clock.now() });
    if (!held) return showSignIn(ctx, { notice: deadLink.detail }, deadLink);
    const { code, person } = held;
    if (person.hasPasskey) return showSignIn(ctx, { notice: passkeyNeeded.detail }, passkeyNeeded);

    const email = fields?.email ?? '';
    const result =
      fields && (await writer.run(originOf(ctx, person), (books) => redeemSignInLink(books, keyring, secret, email)));
    if (typeof result === 'string') return enter(ctx, result, code.returnTo);
    if (result && result.code !== 'invalid_request') return showSignIn(ctx, { notice: result.detail }, result);
    const page = openLinkPage({
      accountName: (await accountOf(db, person.accountId)).name,
      asksAddress: code.purpose === 'mail',
      email: fields ? email : readCookie(ctx, config, 'address'),
      error: errorsByField(result).email,
    });
    sendPage(ctx, page);
  }

  router.get('/signin', (ctx) => showSignIn(ctx, { returnTo: safePath(ctx.query.next) }));
  router.post('/signin', limitByAddress(30, 60), withForm(askForLink));
  router.post('/signin/passkey', withForm(signInWithPasskey));
  router.get('/signin/:code', (ctx) => openLink(ctx));
  router.post('/signin/:code', withForm(openLink));

  router.post('/signout', requireSignIn(services, { mailIsEnough: true }), async (ctx) => {
    const { origin, session } = signedInOf(ctx);
    await writer.run(origin, (books) => endSessions(books, session.personId, ({ id }) => id === session.id));
    setCookie(ctx, config, 'session', '', 0);
    seeOther(ctx, '/signin');
  });
}
