import type { VNode } from 'preact';
import type { Books } from '../../db/books.ts';
import { invalidField, notFound, Refusal } from '../../kernel/refusal.ts';
import { newWebhook, type WebhookWithSecret } from '../../schemas/webhooks.ts';
import type { Services } from '../../services.ts';
import { Card, Empty, Text } from '../../ui/components.tsx';
import {
  changeWebhook,
  createWebhook,
  listWebhooks,
  removeWebhook,
  retryWebhook,
  rotateWebhookSecret,
} from '../../webhooks/endpoints.ts';
import { eventTypes } from '../../webhooks/event-types.ts';
import { webhookById, webhooks, webhooksOfAccount } from '../../webhooks/store.ts';
import { versionOf } from '../edits.ts';
import { type ConsolePage, owners, type Screen } from '../page.ts';
import { PostForm, Submit } from '../parts/forms.tsx';
import { Input } from '../parts/inputs.tsx';
import { rowsShown } from '../parts/lists.tsx';
import { ShownOnce } from '../parts/values.tsx';
import { targetForm } from '../target-form.ts';
import { WebhookCard } from './webhook-card.tsx';

const path = '/console/webhooks';

function AddWebhook(): VNode {
  return (
    <Card title="Add a webhook">
      <PostForm name="add">
        <Input name="url" label="URL" type="url" required />
        <Input
          name="types"
          label="Events"
          hint="Separate them with commas. order.* means every order event, and * means all."
          value="order.placed"
          required
        />
        <details class="small">
          <summary>List the events</summary>
          <code>{eventTypes.join(', ')}</code>
        </details>
        <Submit>Add the webhook</Submit>
      </PostForm>
    </Card>
  );
}

function secretScreen(webhook: WebhookWithSecret | Refusal): Screen | Refusal {
  if (webhook instanceof Refusal) return webhook;
  const body = (
    <div class="narrow">
      <ShownOnce secret={webhook.secret}>
        The receiver at <Text>{webhook.url}</Text> checks each delivery with it, using any Standard Webhooks library.
      </ShownOnce>
    </div>
  );
  return { title: 'The webhook’s secret', back: [path, 'Webhooks'], body };
}

/** Otherwise reloading the page that shows the new secret would replace that too, and cut the old one off. */
async function rotateOnce(books: Books, services: Services, target: string): Promise<WebhookWithSecret | Refusal> {
  const [id = '', version] = target.split(' ');
  const webhook = await books.own(webhookById.of(id));
  if (!webhook) return notFound('webhook');
  if (versionOf([webhook.secretId]) === version) return rotateWebhookSecret(books, services, id);
  const detail = 'That secret has already been replaced. If you did not copy the new one, replace it again.';
  return new Refusal('already_decided', detail);
}

export const webhooksPage: ConsolePage = {
  path,
  roles: owners,
  async show({ services, account }) {
    const { data } = await listWebhooks(services, account.id, { limit: rowsShown, order: 'asc' });
    const stored = await services.db.rows(webhooks, (query) => query.where({ accountId: account.id }));
    const versions = new Map(stored.map(({ id, secretId }) => [id, versionOf([secretId])]));
    return {
      title: 'Webhooks',
      lead: 'Signed events for your own systems, such as the one that pays and ships.',
      body: (
        <div class="stack narrow">
          {data.map((webhook) => (
            <WebhookCard webhook={webhook} secretVersion={versions.get(webhook.id)} />
          ))}
          {data.length === 0 && (
            <Card>
              <Empty title="No webhooks yet">Add one below to hear of each order as it is placed.</Empty>
            </Card>
          )}
          <AddWebhook />
        </div>
      ),
    };
  },
  forms: {
    add: {
      async submit({ services, origin }, typed) {
        const types = typed.text('types').match(/[^\s,]+/g) ?? [];
        const input = typed.check(newWebhook, { url: typed.text('url'), types });
        if (input instanceof Refusal) return input;
        const webhook = await services.writer.run(origin, async (books) => {
          // A form that is sent twice would otherwise have every order delivered twice.
          const isTaken = (await books.all(webhooksOfAccount.of(books.accountId))).some(({ url }) => url === input.url);
          return isTaken
            ? invalidField('url', 'A webhook already has this URL.')
            : createWebhook(books, services, input);
        });
        return secretScreen(webhook);
      },
    },
    'rotate-secret': {
      submit: async ({ services, origin }, typed) =>
        secretScreen(await services.writer.run(origin, (books) => rotateOnce(books, services, typed.target()))),
    },
    retry: { ...targetForm('retrying', retryWebhook), mailIsEnough: true },
    pause: targetForm('saved', (books, id, services) => changeWebhook(books, services, id, { paused: true })),
    resume: targetForm('saved', (books, id, services) => changeWebhook(books, services, id, { paused: false })),
    remove: targetForm('unhooked', removeWebhook),
  },
};
