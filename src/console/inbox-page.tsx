import type { VNode } from 'preact';
import type { Approval } from '../approvals/store.ts';
import { listDecisions } from '../decisions/list-decisions.ts';
import { hourSeconds, secondsBetween } from '../kernel/time.ts';
import { plural } from '../kernel/visible-text.ts';
import { listFailingMail } from '../mail/failing-mail.ts';
import { Badge, Card, type Column, Empty, Notice } from '../ui/components.tsx';
import { timeLeft } from '../ui/time.tsx';
import { listWebhooks } from '../webhooks/endpoints.ts';
import { requestColumns, Status } from './decisions/request-cells.tsx';
import { type ConsolePage, may, owners, type Visit } from './page.ts';
import { List, rowsShown } from './parts/lists.tsx';
import { TestBadge, When } from './parts/values.tsx';
import { inboxRows, unusedApprovals, waitingApprovals } from './store.ts';

/** An empty inbox must not look like good news while requests are failing to reach people. */
async function deliveryTrouble({ services, account }: Visit): Promise<VNode> {
  const mail = await listFailingMail(services.db, account.id, { limit: 1 });
  const webhooks = await listWebhooks(services, account.id, { limit: rowsShown });
  return (
    <>
      {mail.data.length > 0 && (
        <Notice tone="warn" title="Some mail is not getting through">
          An approver may not know that an agent is waiting. <a href="/console/mail">See what failed</a>
        </Notice>
      )}
      {webhooks.data.some(({ status }) => status === 'failing') && (
        <Notice tone="warn" title="A webhook is failing">
          Later events wait behind it. <a href="/console/webhooks">See why</a>
        </Notice>
      )}
    </>
  );
}

export const inboxPage: ConsolePage = {
  path: '/console/inbox',
  roles: ['approver'],
  async show(visit) {
    const { services, account, person, now } = visit;
    const waiting = await waitingApprovals(services.db, person, now);
    const unused = await unusedApprovals(services.db, person, now);
    const decided = await listDecisions(services, account.id, { approver: person.id, limit: 10 });
    const settled = decided.data.filter(({ id }) => !unused.some((approval) => approval.id === id));
    const deadline: Column<Approval> = {
      heading: 'Time left',
      cell: (approval) => (
        <>
          <TestBadge of={approval} />{' '}
          <Badge tone={secondsBetween(now, approval.expiresAt) < hourSeconds ? 'warn' : 'neutral'}>
            {timeLeft(now, approval.expiresAt)} left
          </Badge>
        </>
      ),
    };
    const decidedAt: Column<Approval> = { heading: 'Decided', cell: (row) => <When at={row.decidedAt ?? now} /> };
    const status: Column<Approval> = { heading: 'Status', cell: (row) => <Status approval={row} /> };
    const isCut = waiting.length === inboxRows;
    return {
      title: 'Inbox',
      lead: waiting.length > 0 && 'Open a request to approve or reject it. The most urgent come first.',
      body: (
        <>
          {may(visit, owners) && (await deliveryTrouble(visit))}
          <Card
            title="Waiting for you"
            aside={waiting.length > 0 && !isCut && <span class="muted small">{plural(waiting.length, 'request')}</span>}
          >
            <List
              label="Waiting for you"
              rows={waiting}
              columns={requestColumns('/approvals', deadline)}
              empty={
                <Empty title="Nothing is waiting for you">
                  When an agent needs your yes, the request appears here and in your mail.
                </Empty>
              }
            />
            {isCut && <p class="muted">These are the first {inboxRows}. Any others appear as you decide them.</p>}
          </Card>
          {unused.length > 0 && (
            <Card title="Approved, not yet used" aside={<span class="muted small">Open one to withdraw it</span>}>
              <List label="Approved, not yet used" rows={unused} columns={requestColumns('/approvals', deadline)} />
            </Card>
          )}
          {settled.length > 0 && (
            <Card title="Your recent decisions">
              <List
                label="Your recent decisions"
                rows={settled}
                columns={requestColumns('/approvals', decidedAt, status)}
              />
            </Card>
          )}
        </>
      ),
    };
  },
};
