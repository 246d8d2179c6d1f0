import { z } from 'zod';
import { refuseMalformed } from '../gate/record-refusal.ts';
import { gateRefusalCodes } from '../gate/refusal-codes.ts';
import { Reply, type Route, route } from '../http/route.ts';
import { notFound, Refusal } from '../kernel/refusal.ts';
import { action, actionRequest, goAhead, outcomeReport, tool, toolName, toolSettings } from '../schemas/actions.ts';
import { byId, pageOf, pageQuery } from '../schemas/common.ts';
import type { Services } from '../services.ts';
import { requestAction } from './decide-action.ts';
import { reportOutcome } from './report-outcome.ts';
import { actionById, actionView, toolByName } from './store.ts';
import { listTools, registerTool, removeTool, toolView } from './tools.ts';

const byName = z.object({ name: toolName });

export function actionRoutes(services: Services): Route[] {
  const { db, writer } = services;
  return [
    route({
      name: 'requestAction',
      method: 'post',
      path: '/v1/actions',
      summary: 'Get the one go-ahead for a tool call, or be told that a person must approve it',
      roles: ['agent'],
      body: actionRequest,
      statuses: [201, 200],
      response: goAhead,
      refusals: [...gateRefusalCodes, 'not_found'],
      keyCheckedByWriter: true,
      onMalformed: (caller, refusal) => refuseMalformed(writer, caller, 'action', refusal),
      async handle({ caller, body }) {
        const result = await requestAction(services, caller, body);
        return result instanceof Refusal || result.proceed ? result : new Reply(200, result);
      },
    }),
    route({
      name: 'getAction',
      method: 'get',
      path: '/v1/actions/:id',
      summary: 'Read an action and its outcome',
      roles: ['agent', 'admin', 'auditor'],
      params: byId,
      response: action,
      async handle({ caller, params }) {
        const found = await db.own(caller.accountId, actionById.of(params.id));
        return found && (caller.role !== 'agent' || found.agentId === caller.actor)
          ? actionView(found)
          : notFound('action');
      },
    }),
    route({
      name: 'reportOutcome',
      method: 'post',
      path: '/v1/actions/:id/outcome',
      summary: 'Say how the tool call ended',
      roles: ['agent'],
      params: byId,
      body: outcomeReport,
      response: action,
      refusals: ['already_decided'],
      handle: ({ caller, params, body }) =>
        writer.run(caller, (books) => reportOutcome(books, params.id, body), { wants: [actionById.of(params.id)] }),
    }),
    route({
      name: 'registerTool',
      method: 'put',
      path: '/v1/tools/:name',
      summary: 'Say how risky a tool is',
      roles: ['admin'],
      params: byName,
      body: toolSettings,
      response: tool,
      handle: ({ caller, params, body }) => writer.run(caller, (books) => registerTool(books, params.name, body)),
    }),
    route({
      name: 'listTools',
      method: 'get',
      path: '/v1/tools',
      summary: 'List registered tools',
      roles: ['admin', 'auditor', 'agent', 'host'],
      query: pageQuery,
      response: pageOf(tool),
      handle: ({ caller, query }) => listTools(db, caller.accountId, query),
    }),
    route({
      name: 'getTool',
      method: 'get',
      path: '/v1/tools/:name',
      summary: 'Read a registered tool',
      roles: ['admin', 'auditor', 'agent', 'host'],
      params: byName,
      response: tool,
      async handle({ caller, params }) {
        const found = await db.one(toolByName.of(caller.accountId, params.name));
        return found ? toolView(found) : notFound('tool');
      },
    }),
    route({
      name: 'removeTool',
      method: 'delete',
      path: '/v1/tools/:name',
      summary: 'Unregister a tool, so that every call to it asks',
      roles: ['admin'],
      params: byName,
      response: tool,
      handle: ({ caller, params }) => writer.run(caller, (books) => removeTool(books, params.name)),
    }),
  ];
}
