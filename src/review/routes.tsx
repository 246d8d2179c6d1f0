import type { Router } from '@koa/router';
import type { Context } from 'koa';
import { resendLink } from '../approvals/mail/resend-link.ts';
import { findPrincipal } from '../approvals/principal.ts';
import { approvalIdIn } from '../approvals/review-link.ts';
import { type Approval, approvalById } from '../approvals/store.ts';
import { Refusal, refusals } from '../kernel/refusal.ts';
import { validate } from '../kernel/validate.ts';
import { decisionForm } from '../schemas/forms.ts';
import type { Services } from '../services.ts';
import { whereMailGoes } from '../signin/links.ts';
import { findSignedIn, originOf, refuseForgedForm } from '../signin/signed-in.tsx';
import { Notice } from '../ui/components.tsx';
import { limitByAddress, pageRouter, sendRefusal } from '../ui/error-page.tsx';
import { type Form, withForm } from '../ui/read-form.ts';
import { seeOther } from '../ui/send-page.tsx';
import { sendReview } from './review-page.tsx';
import { holderOf, type Reviewer } from './reviewer.ts';
import { sendBrokenLink, sendMessage, sendStatus } from './status-pages.tsx';
import { submitDecision } from './submit-decision.ts';

type Fields = Form['fields'];

/** A double click sends the form twice, and only the second reply is seen. It must not look like a failure. */
function isSecondPress({ status, approver }: Approval, personId: string, { decision }: Fields): boolean {
  const asDecided = decision === 'approve' ? ['approved', 'consumed'] : ['rejected'];
  return approver === personId && decision !== 'withdraw' && asDecided.includes(status);
}

export function reviewRouter(services: Services): Router {
  const { db, clock, config, writer, log } = services;

  async function findApproval(id: string): Promise<Approval | undefined> {
    return /^\w+$/.test(id) ? db.one(approvalById.of(id)) : undefined;
  }

  async function isPrincipal(approval: Approval, personId: string): Promise<boolean> {
    return !((await findPrincipal(db, approval.agentId, personId)) instanceof Refusal);
  }

  async function decide(ctx: Context, reviewer: Reviewer, fields: Fields): Promise<void> {
    const form = validate(decisionForm, fields);
    const result = form instanceof Refusal ? form : await submitDecision(services, reviewer, form);
    // Only a query, since the path may hold the token.
    if (!(result instanceof Refusal)) return seeOther(ctx, '?done');
    const approval = (await findApproval(reviewer.approval.id)) as Approval;
    if (result.code === 'already_decided' && isSecondPress(approval, reviewer.person.id, fields))
      return seeOther(ctx, '?done');
    ctx.state.code = result.code;
    await sendReview(ctx, services, { ...reviewer, approval }, { fields, refusal: result });
  }

  async function byLink(ctx: Context, form?: Fields): Promise<void> {
    const { token = '' } = ctx.params;
    const approval = await findApproval(approvalIdIn(token));
    const person = approval && (await holderOf(services, approval, token));
    if (!approval || !person) return sendBrokenLink(ctx, approval, clock.now());
    if (!(await isPrincipal(approval, person.id))) {
      const advice =
        'You have been taken off its approvers, so this link no longer works. If that is a mistake, ask an owner of the account.';
      return sendMessage(ctx, 403, 'You no longer decide for this agent', advice);
    }
    const method = config.smtpUrl ? 'email_link' : 'local_mail';
    const reviewer: Reviewer = { approval, person, method, origin: originOf(ctx, person) };
    await (form ? decide(ctx, reviewer, form) : sendReview(ctx, services, reviewer));
  }

  async function mailAgain(ctx: Context, approval: Approval): Promise<void> {
    const origin = { accountId: approval.accountId, actor: 'system', correlationId: ctx.state.correlationId };
    const refusal = await writer.run(origin, (books) => resendLink(books, approval.id));
    if (refusal?.code === 'rate_limited') ctx.set('Retry-After', '60');
    const notice = refusal ? (
      <Notice tone="warn" title="No mail was sent">
        {refusal.detail}
      </Notice>
    ) : (
      <Notice tone="good" title="The link is on its way">
        {whereMailGoes(config)}
      </Notice>
    );
    sendStatus(ctx, { approval, now: clock.now(), notice, status: refusal && refusals[refusal.code].status });
  }

  async function byId(ctx: Context, form?: Fields): Promise<void> {
    const approval = await findApproval(ctx.params.id);
    if (!approval) {
      return sendMessage(
        ctx,
        404,
        'There is no such request',
        'Check that you have the whole address that the agent gave.',
      );
    }
    if (form && form.decision === undefined) return mailAgain(ctx, approval);
    const signedIn = await findSignedIn(services, ctx);
    if (!signedIn || !(await isPrincipal(approval, signedIn.person.id))) {
      const notice = (form || signedIn) && (
        <Notice tone="warn">
          Only one of this agent's approvers can decide, from their own link or once signed in.
        </Notice>
      );
      return sendStatus(ctx, { approval, now: clock.now(), notice, status: form && 403 });
    }
    const reviewer: Reviewer = {
      approval,
      person: signedIn.person,
      origin: signedIn.origin,
      method: 'console',
      signedIn,
    };
    if (!form) return sendReview(ctx, services, reviewer);
    const forged = refuseForgedForm(signedIn, form);
    return forged ? sendRefusal(ctx, forged) : decide(ctx, reviewer, form);
  }

  const router = pageRouter(log);
  const limit = limitByAddress(config.rateLimit);
  for (const [path, answer] of [
    ['/review{/:token}', byLink],
    ['/approvals/:id', byId],
  ] as const) {
    router.get(path, limit, (ctx) => answer(ctx));
    router.post(path, limit, withForm(answer));
  }
  return router;
}
