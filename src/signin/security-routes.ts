import type { Router } from '@koa/router';
import type { Context } from 'koa';
import { type Person, personById } from '../accounts/store.ts';
import { notFound, Refusal } from '../kernel/refusal.ts';
import { validate } from '../kernel/validate.ts';
import { byId } from '../schemas/common.ts';
import { codeRequestForm } from '../schemas/forms.ts';
import type { Services } from '../services.ts';
import { sendRefusal } from '../ui/error-page.tsx';
import { seeOther, sendPage } from '../ui/send-page.tsx';
import { accessPage } from './access-page.tsx';
import { type IssuedCode, issueEnrolment } from './codes.ts';
import { assertionOptions, verifyAssertion, withProof } from './passkeys/assertion.ts';
import { challengeFor, newChallenge } from './passkeys/challenge.ts';
import { removePasskey } from './passkeys/enrol-passkey.ts';
import { securityPage } from './security-page.tsx';
import { endSessions, signOutEverywhere } from './sessions.ts';
import { consoleHome, formOf, requireSignIn, signedInOf } from './signed-in.tsx';
import { allOf, fellowsWithoutPasskey, passkeys, type Session, sessions } from './store.ts';

export function addSecurityRoutes(router: Router, services: Services): void {
  const { db, writer, clock } = services;
  const anyone = requireSignIn(services, { mailIsEnough: true });
  const owner = requireSignIn(services, { roles: ['owner'] });

  async function liveSessions(personId: string): Promise<Session[]> {
    return (await allOf(db, sessions, personId)).filter(({ expiresAt }) => expiresAt > clock.now());
  }

  function finish(ctx: Context, refusal: unknown, path = '/security'): void {
    if (refusal instanceof Refusal) sendRefusal(ctx, refusal, { home: consoleHome });
    else seeOther(ctx, path);
  }

  async function namedPerson(ctx: Context): Promise<Person | Refusal> {
    const params = validate(byId, ctx.params);
    const person =
      params instanceof Refusal ? undefined : await db.own(signedInOf(ctx).account.id, personById.of(params.id));
    return person && !person.removedAt ? person : notFound('person');
  }

  /** The owner's passkey signs a challenge for this session and this person, so it has been used just now. */
  async function issueCode(ctx: Context, person: Person, purpose: string): Promise<IssuedCode | Refusal> {
    const { origin } = signedInOf(ctx);
    const form = validate(codeRequestForm, formOf(ctx).fields);
    if (form instanceof Refusal) return form;
    const proof = await verifyAssertion(services, form.credential, challengeFor(services, purpose), origin.actor);
    if (proof instanceof Refusal) return proof;
    return writer.run(origin, (books) =>
      withProof(books, proof, () => issueEnrolment(books, services, person.id, form.purpose)),
    );
  }

  async function access(ctx: Context): Promise<void> {
    const signedIn = signedInOf(ctx);
    const person = await namedPerson(ctx);
    if (person instanceof Refusal) return finish(ctx, person);
    const purpose = `code for ${person.id} in ${signedIn.session.id}`;
    const result = ctx.method === 'POST' ? await issueCode(ctx, person, purpose) : undefined;
    const passkeyOptions = signedIn.person.hasPasskey
      ? await assertionOptions(services, newChallenge(services, purpose), signedIn.person.id)
      : undefined;
    const outcome = result instanceof Refusal ? { error: result.detail } : { issued: result };
    const sessionCount = (await liveSessions(person.id)).length;
    sendPage(ctx, accessPage({ signedIn, person, sessionCount, passkeyOptions, ...outcome }));
  }

  router.get('/security', anyone, async (ctx) => {
    const signedIn = signedInOf(ctx);
    const { person } = signedIn;
    const page = securityPage({
      signedIn,
      passkeys: await allOf(db, passkeys, person.id),
      sessions: await liveSessions(person.id),
      unprotected: await fellowsWithoutPasskey(db, person),
    });
    sendPage(ctx, page);
  });

  router.post('/security/sessions/:id/end', anyone, async (ctx) => {
    const { origin, person } = signedInOf(ctx);
    finish(ctx, await writer.run(origin, (books) => endSessions(books, person.id, ({ id }) => id === ctx.params.id)));
  });

  router.post('/security/passkeys/:id/remove', requireSignIn(services), async (ctx) => {
    const { origin, session } = signedInOf(ctx);
    finish(ctx, await writer.run(origin, (books) => removePasskey(books, session, String(ctx.params.id))));
  });

  router.post('/security/signout', anyone, async (ctx) => {
    const { origin, person } = signedInOf(ctx);
    finish(ctx, await writer.run(origin, (books) => signOutEverywhere(books, person.id)), '/signin');
  });

  router.get('/security/people/:id', owner, access);
  router.post('/security/people/:id', owner, access);
  router.post('/security/people/:id/signout', owner, async (ctx) => {
    const person = await namedPerson(ctx);
    if (person instanceof Refusal) return finish(ctx, person);
    const result = await writer.run(signedInOf(ctx).origin, (books) => signOutEverywhere(books, person.id));
    finish(ctx, result, `/security/people/${person.id}`);
  });
}
