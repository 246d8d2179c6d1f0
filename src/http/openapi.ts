import { z } from 'zod';
import {
  createDocument,
  type ZodOpenApiOperationObject,
  type ZodOpenApiOverride,
  type ZodOpenApiPathsObject,
  type ZodOpenApiResponseObject,
  type ZodOpenApiResponsesObject,
} from 'zod-openapi';
import { type RefusalCode, refusals } from '../kernel/refusal.ts';
import { problemWithEvidence } from '../schemas/problem-evidence.ts';
import { webhookEvent } from '../schemas/webhooks.ts';
import type { Route } from './route.ts';

function refusalsOf(route: Route): RefusalCode[] {
  const codes: RefusalCode[] = ['invalid_request', 'internal_error', 'unavailable', ...(route.refusals ?? [])];
  if (route.roles !== 'public') codes.push('unauthorized', 'forbidden', 'rate_limited');
  if (route.roles.includes('agent')) codes.push('ip_blocked', 'agent_suspended');
  if (route.params) codes.push('not_found');
  if (route.body || route.uploads) codes.push('too_large');
  return [...new Set(codes)];
}

function textContent(types: string[] = []): Record<string, { schema: z.ZodString }> {
  return Object.fromEntries(types.map((type) => [type, { schema: z.string() }]));
}

function problemResponse(codes: RefusalCode[]): ZodOpenApiResponseObject {
  return {
    description: codes.map((code) => `\`${code}\`: ${refusals[code].title}.`).join('\n\n'),
    'x-codes': codes,
    content: { 'application/problem+json': { schema: problemWithEvidence } },
  };
}

function responsesOf(route: Route): ZodOpenApiResponsesObject {
  const content = {
    ...(route.response && { 'application/json': { schema: route.response } }),
    ...textContent(route.streams),
  };
  const successes = (route.statuses ?? [200]).map((status, position) => [
    status,
    { description: position === 0 ? 'Done.' : 'Done before; nothing has changed.', content },
  ]);
  const codes = refusalsOf(route);
  const problems = [...new Set(codes.map((code) => refusals[code].status))].map((status) => [
    status,
    problemResponse(codes.filter((code) => refusals[code].status === status)),
  ]);
  return Object.fromEntries([...successes, ...problems]);
}

function operationOf(route: Route): ZodOpenApiOperationObject {
  return {
    operationId: route.name,
    summary: route.summary,
    description: route.roles === 'public' ? 'Needs no key.' : `Key roles: ${route.roles.join(', ')}.`,
    tags: [/^\/v1\/([^/]+)/.exec(route.path)?.[1] ?? 'service'],
    security: route.roles === 'public' ? [] : [{ key: [] }],
    requestParams: {
      ...(route.params && { path: route.params as z.ZodObject }),
      ...(route.query && { query: route.query as z.ZodObject }),
    },
    requestBody: route.body && {
      required: true,
      content: { 'application/json': { schema: route.body }, ...textContent(route.uploads) },
    },
    responses: responsesOf(route),
  };
}

const delivery: ZodOpenApiOperationObject = {
  operationId: 'receiveEvent',
  summary: 'An audit event, sent to a webhook in order and at least once',
  description: 'Signed in Standard Webhooks form. Verify it before you act on it.',
  security: [],
  requestParams: {
    header: z.object({ 'webhook-id': z.string(), 'webhook-timestamp': z.string(), 'webhook-signature': z.string() }),
  },
  requestBody: { required: true, content: { 'application/json': { schema: webhookEvent } } },
  responses: { '2XX': { description: 'Received. Any other answer makes Countersign try again.' } },
};

/** Otherwise a generated client would refuse a reply from a newer server that has one more field. */
const leaveRepliesOpen: ZodOpenApiOverride = ({ jsonSchema, io }) => {
  if (io === 'output' && jsonSchema.additionalProperties === false) delete jsonSchema.additionalProperties;
};

export function openApiDocument(routes: Route[], publicUrl: string): object {
  const paths: ZodOpenApiPathsObject = {};
  for (const route of routes) {
    const path = route.path.replace(/:(\w+)/g, '{$1}');
    paths[path] = { ...paths[path], [route.method]: operationOf(route) };
  }
  return createDocument(
    {
      openapi: '3.1.0',
      info: {
        title: 'Countersign',
        version: '1',
        description:
          'Stops an AI agent from spending past a threshold, or making a risky tool call, until a person says yes.',
        license: { name: 'MIT', identifier: 'MIT' },
      },
      servers: [{ url: publicUrl }],
      components: { securitySchemes: { key: { type: 'http', scheme: 'bearer' } } },
      paths,
      webhooks: { event: { post: delivery } },
    },
    { override: leaveRepliesOpen },
  );
}
