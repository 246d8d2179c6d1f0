import { type Route, route } from '../http/route.ts';
import { byId, pageOf, pageQuery } from '../schemas/common.ts';
import { newWebhook, webhook, webhookChanges, webhookWithSecret } from '../schemas/webhooks.ts';
import type { Services } from '../services.ts';
import {
  changeWebhook,
  createWebhook,
  listWebhooks,
  readWebhook,
  removeWebhook,
  retryWebhook,
  rotateWebhookSecret,
} from './endpoints.ts';

export function webhookRoutes(services: Services): Route[] {
  const { writer } = services;
  return [
    route({
      name: 'createWebhook',
      method: 'post',
      path: '/v1/webhooks',
      summary: 'Have events from now on sent to a URL',
      roles: ['admin'],
      body: newWebhook,
      statuses: [201],
      response: webhookWithSecret,
      handle: ({ caller, body }) => writer.run(caller, (books) => createWebhook(books, services, body)),
    }),
    route({
      name: 'listWebhooks',
      method: 'get',
      path: '/v1/webhooks',
      summary: 'List webhooks and how their deliveries are going',
      roles: ['admin'],
      query: pageQuery,
      response: pageOf(webhook),
      handle: ({ caller, query }) => listWebhooks(services, caller.accountId, query),
    }),
    route({
      name: 'getWebhook',
      method: 'get',
      path: '/v1/webhooks/:id',
      summary: 'Read a webhook and how its deliveries are going',
      roles: ['admin'],
      params: byId,
      response: webhook,
      handle: ({ caller, params }) => writer.preview(caller, (books) => readWebhook(books, params.id)),
    }),
    route({
      name: 'changeWebhook',
      method: 'patch',
      path: '/v1/webhooks/:id',
      summary: 'Change, pause or resume a webhook, or move its place in the log',
      roles: ['admin'],
      params: byId,
      body: webhookChanges,
      response: webhook,
      handle: ({ caller, params, body }) =>
        writer.run(caller, (books) => changeWebhook(books, services, params.id, body)),
    }),
    route({
      name: 'retryWebhook',
      method: 'post',
      path: '/v1/webhooks/:id/retry',
      summary: 'Try a failing webhook again now',
      roles: ['admin'],
      params: byId,
      response: webhook,
      handle: ({ caller, params }) => writer.run(caller, (books) => retryWebhook(books, params.id)),
    }),
    route({
      name: 'rotateWebhookSecret',
      method: 'post',
      path: '/v1/webhooks/:id/secret',
      summary: 'Make a new secret; the old one signs too for 24 hours',
      roles: ['admin'],
      params: byId,
      response: webhookWithSecret,
      handle: ({ caller, params }) => writer.run(caller, (books) => rotateWebhookSecret(books, services, params.id)),
    }),
    route({
      name: 'removeWebhook',
      method: 'delete',
      path: '/v1/webhooks/:id',
      summary: 'Remove a webhook',
      roles: ['admin'],
      params: byId,
      response: webhook,
      handle: ({ caller, params }) => writer.run(caller, (books) => removeWebhook(books, params.id)),
    }),
  ];
}
