import type { Context } from 'koa';
import type { ComponentChildren, VNode } from 'preact';
import { statusAt } from '../approvals/status.ts';
import { outcomeOf, statusLabels } from '../approvals/status-words.ts';
import type { Approval } from '../approvals/store.ts';
import type { Instant } from '../kernel/time.ts';
import { signInPath } from '../signin/signed-in.tsx';
import { Badge, Card, Notice } from '../ui/components.tsx';
import { Button } from '../ui/controls.tsx';
import { sendPage } from '../ui/send-page.tsx';
import { timeLeft } from '../ui/time.tsx';

// Anyone may see these, the agent included. They tell a request's status, and nothing of what it is or who decides.

export function StatusBadge({ approval, now }: { approval: Approval; now: Instant }): VNode {
  const status = statusAt(approval, now);
  const { label, tone } = statusLabels[status];
  return <Badge tone={tone}>{status === 'pending' ? `Expires in ${timeLeft(now, approval.expiresAt)}` : label}</Badge>;
}

export function NewerRequest({ approval: { replacedBy } }: { approval: Approval }): VNode | null {
  return replacedBy ? (
    <Button kind="primary" href={`/approvals/${replacedBy}`}>
      Go to the newer request
    </Button>
  ) : null;
}

function Ways({ approval, isPending }: { approval: Approval; isPending: boolean }): VNode {
  const path = `/approvals/${approval.id}`;
  if (!isPending) {
    return (
      <div class="row">
        <NewerRequest approval={approval} />
        <Button href={signInPath(path)}>Sign in for the details</Button>
      </div>
    );
  }
  if (approval.hostId) return <p>Approve or cancel it in the chat where it was made.</p>;
  return (
    <>
      <p>If you approve for this agent, open the link that was mailed to you. Nothing can be decided on this page.</p>
      <form method="post" action={path} class="row">
        <Button kind="primary">Mail me the link again</Button>
        <Button href={signInPath(path)}>Sign in to decide</Button>
      </form>
    </>
  );
}

interface StatusPage {
  approval: Approval;
  now: Instant;
  notice?: ComponentChildren;
  status?: number;
}

export function sendStatus(ctx: Context, { approval, now, notice, status }: StatusPage): void {
  const state = statusAt(approval, now);
  const isPending = state === 'pending';
  const { title, detail } = outcomeOf(approval, state);
  const body = (
    <>
      {notice}
      <Card>
        <div class="row">
          <StatusBadge approval={approval} now={now} />
          {approval.test && <Badge tone="info">Test</Badge>}
        </div>
        <div class="stack tight">
          <h1>{title}</h1>
          <p class="muted">{detail}</p>
        </div>
        <Ways approval={approval} isPending={isPending} />
      </Card>
    </>
  );
  sendPage(ctx, { title, status, body });
}

const cutLinkAdvice =
  'Mail programs sometimes cut a long link short. Press the button in the mail, or copy the whole link.';

/** The start of a link may still name its approval, and then the page can offer a new one. */
export function sendBrokenLink(ctx: Context, approval: Approval | undefined, now: Instant): void {
  const title = 'This link is incomplete';
  const notice = (
    <Notice tone="warn" title={title}>
      {cutLinkAdvice}
    </Notice>
  );
  if (approval) sendStatus(ctx, { approval, now, notice, status: 404 });
  else sendMessage(ctx, 404, title, cutLinkAdvice);
}

export function sendMessage(ctx: Context, status: number, title: string, advice: string): void {
  const body = (
    <Card>
      <h1>{title}</h1>
      <p>{advice}</p>
      <div class="row">
        <Button href="/signin">Sign in to see what is waiting</Button>
      </div>
    </Card>
  );
  sendPage(ctx, { title, status, body });
}
