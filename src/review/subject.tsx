import type { VNode } from 'preact';
import {
  claimsOf,
  type Excerpt,
  excerptOf,
  impactOf,
  isStated,
  statedPricesWarning,
} from '../approvals/particulars.ts';
import type { Approval } from '../approvals/store.ts';
import { labelOf, parameterRows } from '../approvals/wording.ts';
import { formatMoney } from '../kernel/money.ts';
import { plural } from '../kernel/visible-text.ts';
import type { JsonObject } from '../schemas/common.ts';
import type { PricedLine, Purchase } from '../schemas/orders.ts';
import { Card, type Fact, Facts, Table, Text } from '../ui/components.tsx';

const linesUnfolded = 10;
// Past this, an outline helps nobody and would make the page many times the size of the request.
const mostRowsLaidOut = 1000;

interface BillProps {
  purchase: Purchase;
  totalMinor: number;
  currency: string;
}

function Bill({ label, lines, sums, totalMinor, currency }: BillProps & Excerpt & { label: string }): VNode {
  const money = (amountMinor: number): string => formatMoney(amountMinor, currency);
  const item = (line: PricedLine): VNode => (
    <>
      <Text>{labelOf(line)}</Text>
      <small>
        {`${line.quantity.toLocaleString('en-US')} × ${money(line.unitPriceMinor)} · `}
        {line.sku === undefined ? <span class="claim">Stated price</span> : <Text>{line.sku}</Text>}
      </small>
    </>
  );
  const footer = [...sums, ['Total', totalMinor] as const].map(([name, amountMinor]) => (
    <tr>
      <th scope="row">{name}</th>
      <td class="number">{money(amountMinor)}</td>
    </tr>
  ));
  const columns = [
    { heading: 'Item', cell: item },
    { heading: 'Amount', cell: (line: PricedLine) => money(line.totalMinor), number: true },
  ];
  return (
    <div class="bill">
      <Table label={label} columns={columns} rows={lines} footer={footer} />
    </div>
  );
}

/** A long order folds, so that its total and the form stay within reach. Every line is on the page. */
export function ItemsCard(props: BillProps): VNode {
  const { purchase } = props;
  const count = plural(purchase.items.length, 'line');
  const isLong = purchase.items.length > linesUnfolded;
  const extent = isLong ? `The largest ${linesUnfolded} of ${count}` : count;
  return (
    <Card title="Order" aside={<span class="muted small">{extent}</span>}>
      <Bill {...props} {...excerptOf(purchase, linesUnfolded)} label={extent} />
      {purchase.items.some(isStated) && <p class="muted small">{statedPricesWarning}</p>}
      {isLong && (
        <details>
          <summary>Show all {count}</summary>
          <Bill {...props} {...excerptOf(purchase, purchase.items.length)} label={`All ${count}`} />
        </details>
      )}
    </Card>
  );
}

function Parameters({ values }: { values: JsonObject }): VNode {
  const rows = parameterRows(values);
  if (rows.length === 0) return <p class="muted">There are none.</p>;
  if (rows.length > mostRowsLaidOut)
    return (
      <pre>
        <Text>{JSON.stringify(values)}</Text>
      </pre>
    );
  return (
    <dl class="facts parameters">
      {rows.map(({ depth, name, json }) => (
        <div class={`depth-${depth}${json === undefined ? ' group' : ''}`}>
          <dt>
            <Text>{name}</Text>
          </dt>
          <dd>
            {json !== undefined && (
              <code>
                <Text>{json}</Text>
              </code>
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}

/** All that the approval is bound to. It needs `reviewStyles`. */
export function SubjectCards({ approval, more = [] }: { approval: Approval; more?: Fact[] }): VNode {
  const claims = claimsOf(approval).map(([label, value]): Fact => [label, value && <Text>{value}</Text>]);
  const details = (
    <Card title="Details">
      <Facts facts={[...claims, ...more]} />
    </Card>
  );
  if (approval.kind === 'action') {
    return (
      <>
        <Card title="What it does">
          <Facts facts={impactOf(approval.subject)} />
        </Card>
        <Card title="Exact parameters">
          <Parameters values={approval.subject.params} />
        </Card>
        {details}
      </>
    );
  }
  const { subject, amountMinor, currency } = approval;
  return (
    <>
      <ItemsCard purchase={subject} totalMinor={amountMinor ?? 0} currency={currency} />
      {details}
      {subject.metadata && (
        <Card title="The agent's metadata">
          <Parameters values={subject.metadata} />
        </Card>
      )}
    </>
  );
}
