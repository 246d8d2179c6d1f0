import type { VNode } from 'preact';
import { plural } from '../../kernel/visible-text.ts';
import type { WebhookView } from '../../schemas/webhooks.ts';
import { Badge, Card, Facts, Notice, Text } from '../../ui/components.tsx';
import { Button } from '../../ui/controls.tsx';
import { Confirm, PostForm } from '../parts/forms.tsx';
import { When } from '../parts/values.tsx';

const states: Record<WebhookView['status'], () => VNode> = {
  active: () => <Badge tone="good">Active</Badge>,
  failing: () => <Badge tone="bad">Failing</Badge>,
  paused: () => <Badge tone="warn">Paused</Badge>,
};

export function WebhookCard({ webhook, secretVersion }: { webhook: WebhookView; secretVersion?: string }): VNode {
  const { id, url, types, status, failure, nextSeq, lastDeliveredAt, previousSecretExpiresAt } = webhook;
  const button = (form: string, words: string): VNode => (
    <PostForm name={form} target={id}>
      <Button compact>{words}</Button>
    </PostForm>
  );
  return (
    <Card title={<Text>{url}</Text>} aside={states[status]()}>
      {failure && (
        <Notice tone="warn" title={`Event ${nextSeq} is not delivered after ${plural(failure.attempts, 'attempt')}`}>
          <p>
            <Text>{failure.error}</Text>
          </p>
          <p>Later events wait behind it. Mend the endpoint, then retry.</p>
        </Notice>
      )}
      <Facts
        facts={[
          ['Events', <code>{types.join(', ')}</code>],
          ['Last delivered', lastDeliveredAt ? <When at={lastDeliveredAt} /> : 'Nothing yet'],
          ['Failing since', failure && <When at={failure.since} />],
          ['Next attempt', failure && <When at={failure.nextAttemptAt} />],
          ['Old secret ends', previousSecretExpiresAt && <When at={previousSecretExpiresAt} />],
        ]}
      />
      <div class="row">
        {status === 'failing' && button('retry', 'Retry now')}
        {status === 'paused' ? button('resume', 'Resume') : button('pause', 'Pause')}
        <Confirm name="rotate-secret" target={`${id} ${secretVersion}`} verb="Replace" thing="the secret" spelt compact>
          Deliveries are signed with both secrets for a day, which gives you time to change the receiver.
        </Confirm>
        <Confirm name="remove" target={id} verb="Remove" thing="this webhook" compact>
          It gets no more events, including those that are waiting.
        </Confirm>
      </div>
    </Card>
  );
}
