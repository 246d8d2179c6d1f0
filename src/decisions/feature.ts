import type { Approval } from '../approvals/store.ts';
import { decisionRecordOf } from '../approvals/view.ts';
import { exportTypes, sendExport } from '../audit/send-export.ts';
import { mapPage } from '../db/paging.ts';
import { type Route, route } from '../http/route.ts';
import { Refusal } from '../kernel/refusal.ts';
import { type DecisionRecord, decisionRecord } from '../schemas/approvals.ts';
import { provenEvents } from '../schemas/audit.ts';
import { byId, pageOf } from '../schemas/common.ts';
import { decisionsQuery, decisionTrail, exportQuery } from '../schemas/decisions.ts';
import type { Feature, Services } from '../services.ts';
import type { RecordKind } from './exports.ts';
import { listDecisions } from './list-decisions.ts';
import { proveDecision, readTrail } from './trail.ts';

export function decisionsFeature(services: Services): Feature {
  const { config, clock } = services;
  const recordOf = (approval: Approval): DecisionRecord => decisionRecordOf(approval, config.publicUrl, clock.now());

  function exportRoute(kind: RecordKind, name: string, path: string, summary: string): Route {
    return route({
      name,
      method: 'get',
      path,
      summary,
      roles: ['admin', 'auditor'],
      query: exportQuery,
      streams: Object.values(exportTypes),
      async handle({ caller, query, ctx }) {
        const { exportRecords } = await import('./exports.ts');
        return sendExport(ctx, await exportRecords(services, caller.accountId, kind, query));
      },
    });
  }

  return {
    routes: [
      route({
        name: 'listDecisions',
        method: 'get',
        path: '/v1/decisions',
        summary: 'Query decision records, newest first',
        roles: ['admin', 'auditor'],
        query: decisionsQuery,
        response: pageOf(decisionRecord),
        handle: async ({ caller, query }) => mapPage(await listDecisions(services, caller.accountId, query), recordOf),
      }),
      route({
        name: 'getDecision',
        method: 'get',
        path: '/v1/decisions/:id',
        summary: 'Read a decision record with its events',
        roles: ['admin', 'auditor'],
        params: byId,
        response: decisionTrail,
        async handle({ caller, params }) {
          const trail = await readTrail(services, caller.accountId, params.id);
          if (trail instanceof Refusal) return trail;
          const { approval, ...history } = trail;
          return { ...recordOf(approval), ...history };
        },
      }),
      route({
        name: 'proveDecision',
        method: 'get',
        path: '/v1/decisions/:id/proof',
        summary: "Get inclusion proofs of a decision's events, under a signed checkpoint",
        roles: ['admin', 'auditor'],
        params: byId,
        response: provenEvents,
        handle: ({ caller, params }) => proveDecision(services, caller.accountId, params.id),
      }),
      exportRoute('decisions', 'exportDecisions', '/v1/decisions/export', 'Download decision records, oldest first'),
      exportRoute('orders', 'exportOrders', '/v1/orders/export', 'Download orders, oldest first'),
      exportRoute('ledger', 'exportWalletEntries', '/v1/wallet/entries/export', 'Download the ledger, oldest first'),
    ],
  };
}
