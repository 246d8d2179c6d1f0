import type { VNode } from 'preact';
import { everyPerson } from '../../accounts/store.ts';
import { statusLabels } from '../../approvals/status-words.ts';
import { given } from '../../db/paging.ts';
import { listDecisions } from '../../decisions/list-decisions.ts';
import { Refusal } from '../../kernel/refusal.ts';
import { type DecisionFilters, decisionFilters } from '../../schemas/decisions.ts';
import { Card, Empty, Text } from '../../ui/components.tsx';
import { ExportButtons, logExportPath } from '../exports.tsx';
import { type ConsolePage, readers, type Visit } from '../page.ts';
import { anyOf, Filter, Filters, filtersOf, isFiltered } from '../parts/filters.tsx';
import { AttemptContext } from '../parts/inputs.tsx';
import { List, Pager, pageAsked } from '../parts/lists.tsx';
import { When } from '../parts/values.tsx';
import { agentNames } from '../store.ts';
import { TypedForm } from '../typed-form.ts';
import { requestColumns, Status } from './request-cells.tsx';

const foldedAway = ['approver', 'decision', 'kind', 'reference', 'correlationId', 'minAmount', 'maxAmount'];

function readFilters(visit: Visit, typed: TypedForm): DecisionFilters | Refusal {
  const { minAmount: _, maxAmount: __, ...filters } = filtersOf(visit);
  const minAmountMinor = typed.amount('minAmount') ?? undefined;
  const maxAmountMinor = typed.amount('maxAmount') ?? undefined;
  return typed.check(decisionFilters, { ...filters, ...given({ minAmountMinor, maxAmountMinor }) });
}

async function filterForm({ services: { db }, account, query }: Visit): Promise<VNode> {
  const approvers = (await everyPerson(db, account.id)).filter(({ roles }) => roles.includes('approver'));
  const choices = (names: Record<string, string>): [string, string][] => [['', 'Any'], ...Object.entries(names)];
  const statuses = Object.entries(statusLabels).map(([id, { label }]) => ({ id, name: label }));
  const fields = (
    <>
      <Filter name="approver" label="Decided by" options={anyOf(approvers)} />
      <Filter name="decision" label="Answer" options={choices({ approved: 'Yes', rejected: 'No' })} />
      <Filter name="kind" label="Kind" options={choices({ order: 'Order', action: 'Tool call' })} />
      <Filter name="minAmount" label={`At least (${account.currency})`} inputmode="decimal" />
      <Filter name="maxAmount" label={`At most (${account.currency})`} inputmode="decimal" />
      <Filter name="reference" label="Exact reference" />
      <Filter name="correlationId" label="Correlation id" />
    </>
  );
  return (
    <Filters more={{ fields, open: foldedAway.some((name) => name in query) }}>
      <Filter name="agentId" label="Agent" options={anyOf(await agentNames(db, account.id))} />
      <Filter name="status" label="Status" options={anyOf(statuses)} />
      <Filter name="from" label="From" type="date" />
      <Filter name="to" label="To" type="date" />
    </Filters>
  );
}

const columns = requestColumns(
  '/console/decisions',
  { heading: 'Asked', cell: ({ createdAt }) => <When at={createdAt} /> },
  {
    heading: 'Status',
    cell: (approval) => (
      <>
        <Status approval={approval} />
        {approval.approverName && (
          <div class="muted small">
            {['expired', 'cancelled'].includes(approval.status) ? 'approved by' : 'by'}{' '}
            <Text>{approval.approverName}</Text>
          </div>
        )}
      </>
    ),
  },
);

export const decisionsPage: ConsolePage = {
  path: '/console/decisions',
  roles: readers,
  async show(visit) {
    const asked = pageAsked(visit);
    if (asked instanceof Refusal) return asked;
    const heading = { title: 'Decisions', lead: 'Every request that needed a person, and what came of it.' };
    const data = new FormData();
    for (const [name, value] of Object.entries(visit.query)) data.set(name, value);
    const filters = readFilters(visit, new TypedForm(data, visit.account.currency));
    const form = await filterForm(visit);
    if (filters instanceof Refusal) {
      const body = (
        <Card>
          <AttemptContext.Provider value={{ form: 'filters', data, refusal: filters }}>{form}</AttemptContext.Provider>
          <Empty title="A filter could not be read">Correct the marked one, or clear them all.</Empty>
        </Card>
      );
      return { ...heading, status: 400, body };
    }

    const decisions = await listDecisions(visit.services, visit.account.id, { ...filters, ...asked });
    const empty = isFiltered(visit) ? (
      <Empty title="No decision matches">Widen the dates, or clear the filters.</Empty>
    ) : (
      <Empty title="No decisions yet">A record appears here as soon as an agent has to ask.</Empty>
    );
    return {
      ...heading,
      buttons: <ExportButtons of="decisions" filters={filters} />,
      body: (
        <>
          <Card>
            {form}
            <List label="Decisions" rows={decisions.data} columns={columns} empty={empty} />
            <Pager nextCursor={decisions.nextCursor} />
          </Card>
          <p class="muted small">
            To check the whole history offline, download the <a href={logExportPath}>audit log</a> and the{' '}
            <a href="/.well-known/jwks.json" download="jwks.json">
              public keys
            </a>
            , then run <code>countersign verify LOG --jwks jwks.json</code>.
          </p>
        </>
      ),
    };
  },
};
