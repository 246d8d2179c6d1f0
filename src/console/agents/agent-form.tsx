import type { VNode } from 'preact';
import type { Agent, Person } from '../../accounts/store.ts';
import { defaultMandate } from '../../accounts/terms.ts';
import { Card, Text } from '../../ui/components.tsx';
import { AmountInput, Input, Tick, Ticks } from '../parts/inputs.tsx';
import { Money } from '../parts/values.tsx';
import { useVisit } from '../parts/visit-context.ts';

export type AgentSettings = Pick<Agent, 'name' | 'principalIds' | 'approvalThresholdMinor' | 'mandate' | 'scopes'>;

export function blankAgent(creator: Person): AgentSettings {
  const scopes: Agent['scopes'] = ['orders', 'actions'];
  return { name: '', principalIds: [creator.id], approvalThresholdMinor: null, mandate: defaultMandate, scopes };
}

export const allowLists = [
  { list: 'merchants', label: 'Merchants that it may pay' },
  { list: 'recipients', label: 'Recipients that it may send to' },
  { list: 'allowedIps', label: 'Addresses or CIDR ranges that it may call from' },
] as const;

export function AgentFields({ agent, people }: { agent: AgentSettings; people: Person[] }): VNode {
  const { mandate } = agent;
  const { unattendedLimitMinor: unattended, rollingLimit } = mandate;
  const scope = (value: Agent['scopes'][number], label: string): VNode => (
    <Tick name="scopes" value={value} label={label} checked={agent.scopes.includes(value)} />
  );
  return (
    <>
      <Card title="The agent">
        <Input name="name" label="Name" value={agent.name} required />
        <Input
          name="mandate.purpose"
          label="Purpose"
          hint="Your words, shown to the agent and to whoever approves."
          value={mandate.purpose}
          rows={2}
        />
        <Ticks name="scopes" legend="What it may do">
          {scope('orders', 'Place orders')}
          {scope('actions', 'Call tools')}
          <Tick
            name="mandate.statedPrices"
            label="Buy outside the catalog"
            hint="It states the prices, tax and shipping, and they are shown as its claim."
            checked={mandate.statedPrices}
          />
        </Ticks>
      </Card>
      <Card title="When it asks">
        <Ticks name="principalIds" legend="Who it asks (any one of them decides)">
          {people
            .filter(({ roles, removedAt }) => roles.includes('approver') && !removedAt)
            .map(({ id, name, email }) => (
              <Tick
                name="principalIds"
                value={id}
                label={<Text>{name}</Text>}
                hint={email}
                checked={agent.principalIds.includes(id)}
              />
            ))}
        </Ticks>
        <div class="pair">
          <AmountInput
            name="approvalThresholdMinor"
            label="Its own threshold"
            hint={
              <>
                The account’s <Money minor={useVisit().account.approvalThresholdMinor} /> applies if this is blank or
                higher.
              </>
            }
            minor={agent.approvalThresholdMinor}
          />
          <AmountInput
            name="mandate.unattendedLimitMinor"
            label="Unattended spend in 24 hours"
            hint="Catches split orders. Blank means ten times the threshold."
            minor={unattended === 'default' ? null : unattended}
          />
        </div>
        <div>
          {scope('write:confirm', 'Ask before every order and change, whatever the amount')}
          <Tick name="uncapped" label="Never ask just because small orders add up" checked={unattended === null} />
        </div>
      </Card>
      <Card title="Hard limits">
        <p class="muted">No approval can pass these. Blank means no limit, and 0 means nothing at all.</p>
        <div class="pair">
          <AmountInput name="mandate.perOrderLimitMinor" label="In one order" minor={mandate.perOrderLimitMinor} />
          <AmountInput name="mandate.dailyLimitMinor" label="In a day" minor={mandate.dailyLimitMinor} />
          <AmountInput
            name="mandate.rollingLimit.amountMinor"
            label="In a rolling period"
            minor={rollingLimit?.amountMinor}
          />
          <Input name="mandate.rollingLimit.days" label="Days in that period" value={rollingLimit?.days ?? 30} />
          <Input
            name="mandate.maxPendingApprovals"
            label="Requests waiting at once"
            value={mandate.maxPendingApprovals}
          />
          <Input name="mandate.maxApprovalsPerHour" label="Requests in an hour" value={mandate.maxApprovalsPerHour} />
        </div>
      </Card>
      <Card title="Allow-lists">
        <p class="muted">One entry a line. Blank allows any.</p>
        {allowLists.map(({ list, label }) => (
          <div class="stack tight">
            <Input name={`mandate.${list}`} label={label} value={mandate[list]?.join('\n')} rows={3} />
            {mandate[list]?.length === 0 && (
              <Tick name={`none.${list}`} label="While it is blank, allow none" checked />
            )}
          </div>
        ))}
      </Card>
    </>
  );
}
