import { mapPage } from '../db/paging.ts';
import { disconnection, type Route, route } from '../http/route.ts';
import type { Caller } from '../kernel/origin.ts';
import { Refusal } from '../kernel/refusal.ts';
import { type ApprovalView, approval, approvalsQuery, decisionRecord, waitQuery } from '../schemas/approvals.ts';
import { byId, pageOf } from '../schemas/common.ts';
import type { Services } from '../services.ts';
import { cancelOwnApproval } from './cancel-approval.ts';
import { listApprovals, waitForApproval } from './read-approvals.ts';
import type { Approval } from './store.ts';
import { approvalView, decisionRecordOf } from './view.ts';

const approvalOrRecord = decisionRecord.or(approval);

export function approvalRoutes(services: Services): Route[] {
  const { writer, clock, config } = services;

  function viewFor({ role }: Caller, found: Approval): ApprovalView {
    const view = role === 'admin' || role === 'auditor' ? decisionRecordOf : approvalView;
    return view(found, config.publicUrl, clock.now());
  }

  return [
    route({
      name: 'listApprovals',
      method: 'get',
      path: '/v1/approvals',
      summary: "List the caller's approvals, newest first",
      roles: ['agent', 'host', 'admin', 'auditor'],
      query: approvalsQuery,
      response: pageOf(approvalOrRecord),
      handle: async ({ caller, query }) =>
        mapPage(await listApprovals(services, caller, query), (found) => viewFor(caller, found)),
    }),
    route({
      name: 'getApproval',
      method: 'get',
      path: '/v1/approvals/:id',
      summary: 'Read an approval, or wait for its decision',
      roles: ['agent', 'host', 'admin', 'auditor'],
      params: byId,
      query: waitQuery,
      response: approvalOrRecord,
      async handle({ caller, params, query, ctx }) {
        const found = await waitForApproval(services, caller, params.id, query.wait, disconnection(ctx));
        return found instanceof Refusal ? found : viewFor(caller, found);
      },
    }),
    route({
      name: 'cancelApproval',
      method: 'delete',
      path: '/v1/approvals/:id',
      summary: 'Cancel an approval that is pending, or approved and unused',
      roles: ['agent', 'host', 'admin'],
      params: byId,
      response: approvalOrRecord,
      refusals: ['already_decided', 'approval_consumed', 'approval_expired'],
      async handle({ caller, params }) {
        const cancelled = await writer.run(caller, (books) => cancelOwnApproval(books, caller, params.id));
        return cancelled instanceof Refusal ? cancelled : viewFor(caller, cancelled);
      },
    }),
  ];
}
