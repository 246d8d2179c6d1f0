import type { ComponentChildren, VNode } from 'preact';
import { statusAt } from '../../approvals/status.ts';
import { statusLabels } from '../../approvals/status-words.ts';
import type { Approval } from '../../approvals/store.ts';
import { Badge, type Column, Text } from '../../ui/components.tsx';
import { purchaseWords } from '../money/orders-page.tsx';
import { Lead } from '../parts/lists.tsx';
import { Money, Source, TestBadge } from '../parts/values.tsx';
import { useVisit } from '../parts/visit-context.ts';

export function requestWords(approval: Approval): string {
  return approval.kind === 'order' ? purchaseWords(approval.subject) : approval.subject.title;
}

export function Status({ approval }: { approval: Approval }): VNode {
  const { label, tone } = statusLabels[statusAt(approval, useVisit().now)];
  return (
    <>
      <TestBadge of={approval} /> <Badge tone={tone}>{label}</Badge>
    </>
  );
}

/** What was asked, by whom and for how much, around a list's own columns. */
export function requestColumns(folder: string, ...between: Column<Approval>[]): Column<Approval>[] {
  const request = (approval: Approval): ComponentChildren => (
    <Lead
      href={`${folder}/${approval.id}`}
      under={<Source agent={approval.agentName} reference={approval.reference} />}
    >
      <Text>{requestWords(approval)}</Text>
    </Lead>
  );
  return [
    { heading: 'Request', cell: request },
    ...between,
    { heading: 'Amount', number: true, cell: ({ amountMinor }) => <Money minor={amountMinor} /> },
  ];
}
