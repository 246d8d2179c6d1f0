import { decisionRecordOf } from '../approvals/view.ts';
import { mapPage } from '../db/paging.ts';
import { route } from '../http/route.ts';
import { decisionRecord } from '../schemas/approvals.ts';
import { pageOf } from '../schemas/common.ts';
import { decisionsQuery } from '../schemas/decisions.ts';
import type { Feature, Services } from '../services.ts';
import { listDecisions } from './list-decisions.ts';

export function decisionsFeature(services: Services): Feature {
  const { config, clock } = services;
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
        async handle({ caller, query }) {
          const page = await listDecisions(services, caller.accountId, query);
          return mapPage(page, (approval) => decisionRecordOf(approval, config.publicUrl, clock.now()));
        },
      }),
    ],
  };
}
