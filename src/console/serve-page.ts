import type { Router, RouterContext } from '@koa/router';
import { Refusal, refusals } from '../kernel/refusal.ts';
import { validate } from '../kernel/validate.ts';
import { visibleText } from '../kernel/visible-text.ts';
import { consoleAddress } from '../schemas/console.ts';
import type { Services } from '../services.ts';
import { consoleHome, formOf, requireSignIn, signedInOf } from '../signin/signed-in.tsx';
import { sendRefusal } from '../ui/error-page.tsx';
import { seeOther, sendPage } from '../ui/send-page.tsx';
import { frameFor, type Menu, screenBody } from './frame.tsx';
import { Done } from './outcomes.ts';
import { type ConsolePage, owners, type Screen, type Visit } from './page.ts';
import type { Attempt } from './parts/inputs.tsx';
import { TypedForm } from './typed-form.ts';

function pathOf(page: ConsolePage, ctx: RouterContext): string {
  return page.path.replace(':id', encodeURIComponent(ctx.params.id ?? ''));
}

/** The filters of a GET form arrive whether or not they were filled in. */
function filledIn(ctx: RouterContext): Record<string, string> {
  const fields = [...new URLSearchParams(ctx.querystring)];
  return Object.fromEntries(fields.filter(([, value]) => value.trim() !== ''));
}

export function servePage(router: Router, services: Services, menu: Menu, page: ConsolePage): void {
  type Answer = (visit: Visit, ctx: RouterContext) => Promise<void>;

  const visiting = (answer: Answer) => async (ctx: RouterContext) => {
    const address = validate(consoleAddress, { id: ctx.params.id ?? '', query: filledIn(ctx) });
    if (address instanceof Refusal) return sendRefusal(ctx, address, { home: consoleHome });
    await answer({ ...signedInOf(ctx), ...address, services, now: services.clock.now(), path: pathOf(page, ctx) }, ctx);
  };

  async function send(ctx: RouterContext, visit: Visit, screen: Screen | Refusal, attempt?: Attempt): Promise<void> {
    const frame = await frameFor(visit, menu);
    if (screen instanceof Refusal) return sendRefusal(ctx, screen, frame);
    const status = attempt ? refusals[attempt.refusal.code].status : screen.status;
    const body = await screenBody(visit, screen, attempt);
    sendPage(ctx, { ...frame, status, title: visibleText(screen.title), body });
  }

  router.get(
    page.path,
    requireSignIn(services, { roles: page.roles }),
    visiting(async (visit, ctx) => send(ctx, visit, await page.show(visit))),
  );

  for (const [name, { submit, ...terms }] of Object.entries(page.forms ?? {})) {
    // A refused form leaves its own address in the address bar.
    router.get(`${page.path}/${name}`, (ctx) => seeOther(ctx, pathOf(page, ctx) + ctx.search));
    router.post(
      `${page.path}/${name}`,
      requireSignIn(services, { roles: owners, ...terms }),
      visiting(async (visit, ctx) => {
        const { data } = formOf(ctx);
        const result = await submit(visit, new TypedForm(data, visit.account.currency));
        if (result instanceof Done) return seeOther(ctx, result.location);
        if (!(result instanceof Refusal)) return send(ctx, visit, result);
        await send(ctx, visit, await page.show(visit), { form: name, data, refusal: result });
      }),
    );
  }
}
