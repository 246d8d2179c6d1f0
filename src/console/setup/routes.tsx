import type { Router } from '@koa/router';
import type { Context, Middleware } from 'koa';
import type { ComponentChildren } from 'preact';
import { Refusal } from '../../kernel/refusal.ts';
import type { Services } from '../../services.ts';
import { setSessionCookie } from '../../signin/cookie.ts';
import { consoleHome } from '../../signin/signed-in.tsx';
import { Card } from '../../ui/components.tsx';
import { Button } from '../../ui/controls.tsx';
import { sendRefusal } from '../../ui/error-page.tsx';
import { readForm } from '../../ui/read-form.ts';
import { seeOther, sendPage } from '../../ui/send-page.tsx';
import { ignoreDoubleClick } from '../parts/double-click.ts';
import { hasAccount, isLiveSetupToken, setupLinkMinutes } from '../setup-link.ts';
import { partStyles } from '../styles.ts';
import { Ready } from './ready.tsx';
import { setUp } from './set-up.ts';
import { readSetup, SetupForm } from './setup-form.tsx';

function send(ctx: Context, status: number, title: string, body: ComponentChildren): void {
  sendPage(ctx, { status, title, body, styles: [partStyles], scripts: [ignoreDoubleClick] });
}

function sendNeedsLink(ctx: Context, status: number, title: string): void {
  const body = (
    <Card>
      <h1>{title}</h1>
      <p>
        Open the set-up link that Countersign printed in its terminal when it started. A link works for{' '}
        {setupLinkMinutes} minutes, and starting Countersign again prints a new one.
      </p>
    </Card>
  );
  send(ctx, status, title, body);
}

function sendAlreadySetUp(ctx: Context): void {
  const title = 'Countersign is already set up';
  const body = (
    <Card>
      <h1>{title}</h1>
      <p>
        A set-up link works once. Sign in with the address that you gave. If you did not copy the agent’s key, replace
        it on the agent’s page.
      </p>
      <div class="row">
        <Button kind="primary" href={consoleHome}>
          Open the console
        </Button>
      </div>
    </Card>
  );
  send(ctx, 410, title, body);
}

export function serveSetup(router: Router, services: Services): void {
  const { db, config } = services;
  const title = 'Set up';

  // The token is a secret that only the form's own page has, so it also does the work of a CSRF field.
  const needsLiveLink: Middleware = async (ctx, next) => {
    if (await hasAccount(db)) return sendAlreadySetUp(ctx);
    if (isLiveSetupToken(services, ctx.params.token)) return next();
    sendNeedsLink(ctx, 404, 'This link is cut short or has expired');
  };

  router.get('/', async (ctx) =>
    (await hasAccount(db)) ? seeOther(ctx, consoleHome) : sendNeedsLink(ctx, 200, 'Countersign is running'),
  );
  router.get('/setup/:token', needsLiveLink, (ctx) => send(ctx, 200, title, <SetupForm />));
  router.post('/setup/:token', needsLiveLink, async (ctx) => {
    const form = await readForm(ctx);
    if (form instanceof Refusal) return sendRefusal(ctx, form);
    const input = readSetup(form.data);
    if (input instanceof Refusal) {
      return send(ctx, 400, title, <SetupForm attempt={{ form: 'setup', data: form.data, refusal: input }} />);
    }
    const made = await setUp(services, input, ctx.state.correlationId);
    if (!made) return sendAlreadySetUp(ctx);
    setSessionCookie(ctx, config, made.sessionSecret);
    send(ctx, 201, 'Your account is ready', <Ready config={config} input={input} made={made} />);
  });
}
