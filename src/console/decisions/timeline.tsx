import type { VNode } from 'preact';
import { methodLabels } from '../../approvals/status-words.ts';
import type { AuditEvent } from '../../db/log-head.ts';
import { formatMoney } from '../../kernel/money.ts';
import { type RefusalCode, refusals } from '../../kernel/refusal.ts';
import type { CancelCause, Method } from '../../schemas/approvals.ts';
import { Text, type Tone } from '../../ui/components.tsx';
import { When } from '../parts/values.tsx';

interface Step {
  title: string;
  detail?: string;
  tone?: Tone;
}

const cancellations: Record<CancelCause, string> = {
  requested: 'Cancelled',
  replaced: 'Replaced by a newer request',
  withdrawn: 'The approval was withdrawn',
  restored: 'Cancelled by a restore from backup',
};

/** From the event alone, never from the record, which is the thing that an auditor is checking. */
function stepOf({ type, data }: AuditEvent): Step {
  const money = (amountMinor: unknown): string => formatMoney(amountMinor as number, data.currency as string);
  const verdict = (): string => [methodLabels[data.method as Method], data.reason].filter(Boolean).join(': ');
  switch (type.replace(/^test\./, '')) {
    case 'approval.requested':
      return { title: 'Approval was asked for' };
    case 'order.refused':
    case 'action.refused':
      return { title: 'The agent was stopped', detail: refusals[data.code as RefusalCode]?.title };
    case 'approval.approved':
      return { title: 'Approved', detail: verdict(), tone: 'good' };
    case 'approval.rejected':
      return { title: 'Rejected', detail: verdict(), tone: 'bad' };
    case 'approval.cancelled':
      return { title: cancellations[data.cause as CancelCause], tone: 'warn' };
    case 'approval.expired':
      return { title: 'Expired', tone: 'warn' };
    case 'approval.tainted':
      return { title: 'The assistant read outside content', tone: 'warn' };
    case 'approval.consumed':
      return { title: 'The approval was used' };
    case 'order.placed':
      return { title: `The order was placed for ${money(data.totalMinor)}`, tone: 'good' };
    case 'order.refunded':
      return { title: `${money(data.amountMinor)} was refunded` };
    case 'action.allowed':
      return { title: 'The go-ahead was given', tone: 'good' };
    case 'action.resent':
      return { title: 'The go-ahead was sent again after a lost reply' };
    case 'action.succeeded':
      return { title: 'The agent reported success', tone: 'good' };
    case 'action.failed':
      return { title: 'The agent reported failure', tone: 'bad' };
    default:
      return { title: type };
  }
}

/** `names` holds people, agents and keys by id. */
export function Timeline({ events, names }: { events: AuditEvent[]; names: Map<string, string> }): VNode {
  const nameOf = (actor: string): string =>
    names.get(actor) ?? { system: 'Countersign', cli: 'The command line' }[actor] ?? actor;
  return (
    <ol class="timeline">
      {events.map((event) => {
        const { title, detail, tone = 'neutral' } = stepOf(event);
        return (
          <li class={tone}>
            <strong>{title}</strong>
            {detail && <Text>{detail}</Text>}
            <span class="muted small">
              <Text>{nameOf(event.actor)}</Text> · event {event.seq}
              <br />
              <When at={event.at} />
            </span>
          </li>
        );
      })}
    </ol>
  );
}
