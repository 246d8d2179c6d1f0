import type { VNode } from 'preact';
import { agentById, everyPerson, keyById } from '../../accounts/store.ts';
import { isOpen, statusAt } from '../../approvals/status.ts';
import { methodLabels } from '../../approvals/status-words.ts';
import type { Approval } from '../../approvals/store.ts';
import { reasonsOf } from '../../approvals/wording.ts';
import { type DecisionCheck, readCheckedTrail } from '../../decisions/check-decision.ts';
import { Refusal } from '../../kernel/refusal.ts';
import { plural } from '../../kernel/visible-text.ts';
import { SubjectCards } from '../../review/subject.tsx';
import { Badge, Card, Facts, Notice, Text } from '../../ui/components.tsx';
import { Button } from '../../ui/controls.tsx';
import { type ConsolePage, readers } from '../page.ts';
import { Money, When } from '../parts/values.tsx';
import { requestWords, Status } from './request-cells.tsx';
import { Timeline } from './timeline.tsx';

function Verdict({ holds, yes, no }: { holds: boolean; yes: string; no: string }): VNode {
  return <Badge tone={holds ? 'good' : 'bad'}>{holds ? yes : no}</Badge>;
}

function Checks({ check }: { check: DecisionCheck }): VNode {
  const signature =
    check.signature === 'none' ? (
      <span class="muted">None: only a yes is signed</span>
    ) : (
      <Verdict holds={check.signature === 'valid'} yes="Valid" no="Not valid" />
    );
  return (
    <Card title="Checks">
      <Facts
        facts={[
          ['Signature', signature],
          ['Proof', <Verdict holds={check.isProven} yes="In the log" no="Not proven" />],
          ['Record', <Verdict holds={check.faults.length === 0} yes="Matches its events" no="Does not match" />],
        ]}
      />
      <p class="muted small">Checked just now, against a log of {plural(check.logSize, 'event')}.</p>
    </Card>
  );
}

function RecordCard({ approval }: { approval: Approval }): VNode {
  const { agentId, approverName, method, reason, chargedMinor, consumedBy, replacedBy } = approval;
  return (
    <Card title="Record">
      <Facts
        facts={[
          [
            'Agent',
            <a href={`/console/agents/${agentId}`}>
              <Text>{approval.agentName}</Text>
            </a>,
          ],
          ['Amount', <Money minor={approval.amountMinor} />],
          ['Charged', chargedMinor !== null && <Money minor={chargedMinor} />],
          ['Why it asked', reasonsOf(approval).join(' ')],
          ['Deadline', <When at={approval.expiresAt} />],
          ['Decided by', approverName && <Text>{approverName}</Text>],
          ['How', method && methodLabels[method]],
          ['Reason', reason && <Text>{reason}</Text>],
          [
            'Order',
            approval.kind === 'order' && consumedBy && <a href={`/console/orders/${consumedBy}`}>Open the order</a>,
          ],
          ['Replaced by', replacedBy && <a href={`/console/decisions/${replacedBy}`}>The newer request</a>],
        ]}
      />
    </Card>
  );
}

export const decisionPage: ConsolePage = {
  path: '/console/decisions/:id',
  roles: readers,
  async show({ services, account, person, id, now }) {
    const trail = await readCheckedTrail(services, account.id, id);
    if (trail instanceof Refusal) return trail;
    const { approval, events, omittedEvents, check } = trail;
    const names = new Map((await everyPerson(services.db, account.id)).map((one) => [one.id, one.name]));
    names.set(approval.agentId, approval.agentName);
    for (const keyId of new Set(events.map(({ actor }) => actor).filter((actor) => actor.startsWith('key_')))) {
      names.set(keyId, (await services.db.one(keyById.of(keyId)))?.name ?? keyId);
    }
    const agent = await services.db.one(agentById.of(approval.agentId));
    const canAct = isOpen(statusAt(approval, now)) && agent?.principalIds.includes(person.id);
    const isSound = check.signature !== 'invalid' && check.isProven && check.faults.length === 0;
    return {
      title: requestWords(approval),
      back: ['/console/decisions', 'Decisions'],
      lead: <Status approval={approval} />,
      buttons: canAct && (
        <Button kind="primary" href={`/approvals/${approval.id}`}>
          Review
        </Button>
      ),
      body: (
        <>
          {!isSound && (
            <Notice tone="bad" title="This record does not check out">
              {check.faults.map((fault) => (
                <p>{fault}</p>
              ))}
              <p>The database may have been edited. Tell whoever runs Countersign, and verify the audit log offline.</p>
            </Notice>
          )}
          <div class="columns">
            <div class="stack">
              <RecordCard approval={approval} />
              <SubjectCards
                approval={approval}
                more={[
                  ['Approval id', <code>{approval.id}</code>],
                  ['Correlation id', <code>{approval.correlationId}</code>],
                  ['Digest', <code>{approval.digest}</code>],
                ]}
              />
            </div>
            <div class="stack">
              <Checks check={check} />
              <Card title="Timeline">
                <Timeline events={events} names={names} />
                {omittedEvents > 0 && (
                  <p class="muted small">The audit log also holds {plural(omittedEvents, 'repeated attempt')}.</p>
                )}
              </Card>
            </div>
          </div>
        </>
      ),
    };
  },
};
