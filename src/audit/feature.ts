import { route } from '../http/route.ts';
import { auditEvent, checkpoint, eventsQuery } from '../schemas/audit.ts';
import { pageOf } from '../schemas/common.ts';
import type { Feature, Services } from '../services.ts';
import { signedCheckpoint } from './checkpoint.ts';
import { exportLog } from './export-log.ts';
import { listEvents } from './list-events.ts';
import { exportTypes, sendExport } from './send-export.ts';

export function auditFeature(services: Services): Feature {
  return {
    routes: [
      route({
        name: 'listAuditEvents',
        method: 'get',
        path: '/v1/audit/events',
        summary: 'List audit events, oldest first',
        roles: ['admin', 'auditor'],
        query: eventsQuery,
        response: pageOf(auditEvent),
        handle: ({ caller, query }) => listEvents(services.db, caller.accountId, query),
      }),
      route({
        name: 'getCheckpoint',
        method: 'get',
        path: '/v1/audit/checkpoint',
        summary: 'Get a signed checkpoint of the log as it stands',
        roles: ['admin', 'auditor'],
        response: checkpoint,
        handle: async ({ caller }) => ({ checkpoint: await signedCheckpoint(services, caller.accountId) }),
      }),
      route({
        name: 'exportAuditLog',
        method: 'get',
        path: '/v1/audit/export',
        summary: 'Download every event and a checkpoint, to verify offline',
        roles: ['admin', 'auditor'],
        streams: [exportTypes.jsonl],
        handle: async ({ caller, ctx }) => sendExport(ctx, await exportLog(services, caller.accountId)),
      }),
    ],
  };
}
