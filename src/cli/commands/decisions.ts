import type { Command } from 'commander';
import { decisionRecordOf } from '../../approvals/view.ts';
import { mapPage } from '../../db/paging.ts';
import { type DecisionCheck, readCheckedTrail } from '../../decisions/check-decision.ts';
import { listDecisions } from '../../decisions/list-decisions.ts';
import { validate } from '../../kernel/validate.ts';
import { plural } from '../../kernel/visible-text.ts';
import { type DecisionTrail, decisionsQuery } from '../../schemas/decisions.ts';
import { type AccountOptions, type AccountScope, accountOptions, withAccount } from '../account-scope.ts';
import { accepted } from '../context.ts';
import { type FilterOptions, filterNames, filterOptions, typedFilters } from '../decision-filters.ts';
import { examples, fields, localTime, print, table } from '../output.ts';
import { moreRows, pageOptions, pagingNames } from '../paging.ts';

function list(options: AccountOptions & FilterOptions & { limit: string; cursor?: string }): Promise<void> {
  return withAccount(options, async (scope) => {
    const { services, account, money } = scope;
    const typed = { ...(await typedFilters(scope, options)), limit: options.limit, cursor: options.cursor };
    const query = accepted(validate(decisionsQuery, typed), { ...filterNames, ...pagingNames });
    const page = mapPage(await listDecisions(services, account.id, query), (approval) =>
      decisionRecordOf(approval, services.config.publicUrl, services.clock.now()),
    );
    const rows = page.data.map((record) => [
      localTime(record.createdAt, account.timeZone),
      record.test ? `${record.status} (test)` : record.status,
      record.amountMinor === null ? null : money(record.amountMinor),
      record.agentName,
      record.tool ?? 'order',
      record.reference,
      record.approverName,
      record.approvalId,
    ]);
    const headings = ['Asked', 'Status', 'Amount>', 'Agent', 'For', 'Reference', 'Decided by', 'Id'];
    print(options, page, () => table(headings, rows, 'No decision matches.') + moreRows(page));
  });
}

const signatureWords = { valid: 'valid', invalid: 'INVALID', none: 'none, since only a yes is signed' };

function describeTrail({ account, money }: AccountScope, trail: DecisionTrail, check: DecisionCheck): string {
  const record = fields({
    Request: trail.summary,
    Reference: trail.reference,
    Status: trail.cancelCause ? `${trail.status} (${trail.cancelCause})` : trail.status,
    'Asked because': trail.triggers.join(', '),
    Decision: trail.decision && `${trail.decision} by ${trail.approverName} (${trail.method})`,
    Reason: trail.reason ?? undefined,
    Charged: trail.chargedMinor === null ? undefined : money(trail.chargedMinor),
    'Used by': trail.orderId ?? trail.actionId ?? undefined,
    'Correlation id': trail.correlationId,
    Signature: signatureWords[check.signature],
    Proof: `${check.isProven ? 'its events are' : 'its events are NOT'} in the log of ${plural(check.logSize, 'event')}`,
    Record: check.faults.join(' ') || 'agrees with its events and its digest',
  });
  const rows = trail.events.map(({ seq, at, type, actor, data }) => [
    seq,
    localTime(at, account.timeZone),
    data.code ? `${type} (${data.code})` : type,
    actor,
  ]);
  const omitted = trail.omittedEvents > 0 ? `\nand ${plural(trail.omittedEvents, 'more repeated call')}` : '';
  return `${record}\n\n${table(['Seq>', 'Time', 'Event', 'Actor'], rows)}${omitted}`;
}

function show(approvalId: string, options: AccountOptions): Promise<void> {
  return withAccount(options, async (scope) => {
    const { services, account } = scope;
    const { approval, check, ...history } = accepted(await readCheckedTrail(services, account.id, approvalId));
    const trail = { ...decisionRecordOf(approval, services.config.publicUrl, services.clock.now()), ...history };
    print(options, { ...trail, check }, () => describeTrail(scope, trail, check));
  });
}

export function define(command: Command): void {
  const listing = command.command('list', { isDefault: true }).description('list decisions, newest first');
  accountOptions(pageOptions(filterOptions(listing))).action(list);
  accountOptions(command.command('show <approval-id>'))
    .description('show one decision with its events, and check its signature and proofs')
    .action(show);
  examples(
    command,
    'decisions --status pending',
    'decisions --from 2027-03-01 --to 2027-03-31 --min 500',
    'decisions list --help',
    'decisions show apr_…',
  );
}
