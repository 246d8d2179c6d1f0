import type { Context, Middleware } from 'koa';
import type { VNode } from 'preact';
import { type Account, accountOf, type Person, personById } from '../accounts/store.ts';
import type { Origin } from '../kernel/origin.ts';
import { Refusal } from '../kernel/refusal.ts';
import type { PersonRole } from '../schemas/accounts.ts';
import type { Services } from '../services.ts';
import { sameSecret } from '../signing/same-secret.ts';
import { sendRefusal } from '../ui/error-page.tsx';
import type { Page } from '../ui/layout.tsx';
import { type Form, readForm } from '../ui/read-form.ts';
import { seeOther } from '../ui/send-page.tsx';
import { readCookie } from './cookie.ts';
import { hashOfSession } from './sessions.ts';
import { anyoneHasPasskey, type Session, sessionByHash } from './store.ts';

export interface SignedIn {
  person: Person;
  account: Account;
  origin: Origin;
  session: Session;
  csrf: string;
}

export const consoleHome = '/console';

/** For a page outside the console that a signed-in person is on. */
export const consoleFrame: Partial<Page> = {
  home: consoleHome,
  masthead: <a href={consoleHome}>Back to the console</a>,
};

export function signInPath(returnTo: string): string {
  return `/signin?${new URLSearchParams({ next: returnTo })}`;
}

export function originOf(ctx: Context, person: Pick<Person, 'id' | 'accountId'>): Origin {
  ctx.state.actor = person.id;
  return { accountId: person.accountId, actor: person.id, correlationId: ctx.state.correlationId };
}

export async function findSignedIn(services: Services, ctx: Context): Promise<SignedIn | undefined> {
  const { config, db, keyring, clock } = services;
  const secret = readCookie(ctx, config, 'session');
  if (!secret) return;
  return db.read(async (reader) => {
    const session = await reader.one(sessionByHash.of(hashOfSession(keyring, secret)));
    if (!session || session.expiresAt <= clock.now()) return;
    const person = (await reader.one(personById.of(session.personId))) as Person;
    if (person.removedAt) return;
    const account = await accountOf(reader, person.accountId);
    return { person, account, session, origin: originOf(ctx, person), csrf: keyring.derive('csrf', secret) };
  });
}

export function CsrfField({ signedIn }: { signedIn: Pick<SignedIn, 'csrf'> }): VNode {
  return <input type="hidden" name="csrf" value={signedIn.csrf} />;
}

export function refuseForgedForm({ csrf }: SignedIn, fields: Form['fields']): Refusal | undefined {
  if (sameSecret(fields.csrf ?? '', csrf)) return;
  return new Refusal('forbidden', 'This form is out of date, so nothing was changed. Reload its page and try again.');
}

/**
 * Passkeys are there because an agent may read mail. If it could sign in as an owner who has none, it could make
 * itself a principal or raise its own threshold, and so never need the passkey.
 */
export async function refuseMailSession({ db }: Services, { session }: SignedIn): Promise<Refusal | undefined> {
  if (session.method !== 'mail' || !(await anyoneHasPasskey(db, session.accountId))) return;
  return new Refusal(
    'forbidden',
    'This account uses passkeys, so someone who signed in by mail can look but not make changes. Ask an owner who has a passkey for an enrolment code, or run "countersign login" on the server.',
  );
}

export interface Requirement {
  /** Any one of them. */
  roles?: PersonRole[];
  formBytes?: number;
  /** For a form that cannot help an agent to spend, such as one that pauses it. */
  mailIsEnough?: boolean;
}

async function refuseRequest(services: Services, ctx: Context, needs: Requirement): Promise<Refusal | undefined> {
  const signedIn = signedInOf(ctx);
  if (needs.roles?.every((role) => !signedIn.person.roles.includes(role))) {
    return new Refusal('forbidden', `This needs the ${needs.roles.join(' or ')} role. Ask an owner of the account.`);
  }
  if (ctx.method !== 'POST') return;
  const form = await readForm(ctx, needs.formBytes);
  if (form instanceof Refusal) return form;
  ctx.state.form = form;
  return (
    refuseForgedForm(signedIn, form.fields) ?? (needs.mailIsEnough ? undefined : refuseMailSession(services, signedIn))
  );
}

/** Guards one route. On a POST it also reads the form, and checks that it came from one of our pages. */
export function requireSignIn(services: Services, needs: Requirement = {}): Middleware {
  return async (ctx, next) => {
    ctx.state.signedIn = await findSignedIn(services, ctx);
    if (!ctx.state.signedIn) return seeOther(ctx, signInPath(ctx.method === 'POST' ? consoleHome : ctx.url));
    const refusal = await refuseRequest(services, ctx, needs);
    return refusal ? sendRefusal(ctx, refusal, { home: consoleHome }) : next();
  };
}

/** Behind `requireSignIn`. */
export function signedInOf(ctx: Context): SignedIn {
  return ctx.state.signedIn;
}

/** Behind `requireSignIn`, on a POST. */
export function formOf(ctx: Context): Form {
  return ctx.state.form;
}
