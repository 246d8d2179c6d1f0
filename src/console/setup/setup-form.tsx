import type { VNode } from 'preact';
import { currencyDigits } from '../../kernel/currencies.ts';
import { invalidField, Refusal } from '../../kernel/refusal.ts';
import { type FirstRun, firstRun } from '../../schemas/console.ts';
import { Card } from '../../ui/components.tsx';
import { Button } from '../../ui/controls.tsx';
import { type Attempt, AttemptContext, Input, RefusalNotice, Tick, Ticks, TimeZoneInput } from '../parts/inputs.tsx';
import { TypedForm } from '../typed-form.ts';
import { firstOrder } from './first-order.ts';

function currencyOptions(): [string, string][] {
  const names = new Intl.DisplayNames('en', { type: 'currency' });
  return [...currencyDigits.keys()].sort().map((code) => [code, `${code}: ${names.of(code)}`]);
}

export function SetupForm({ attempt }: { attempt?: Attempt }): VNode {
  return (
    <AttemptContext.Provider value={attempt}>
      <h1>Set up Countersign</h1>
      <p class="muted">One form, then you can watch an agent be stopped and approve its order yourself.</p>
      {attempt && <RefusalNotice attempt={attempt} />}
      <form class="stack" method="post">
        <Card title="You">
          <Input name="ownerName" label="Your name" autocomplete="name" required />
          <Input
            name="email"
            label="Your email address"
            hint="Requests for approval go here."
            type="email"
            autocomplete="email"
            required
          />
        </Card>
        <Card title="Your account">
          <Input name="name" label="Name of your company or team" autocomplete="organization" required />
          <div class="pair">
            <Input
              name="currency"
              label="Currency"
              hint="It cannot be changed."
              value="USD"
              options={currencyOptions()}
            />
            <TimeZoneInput value={Intl.DateTimeFormat().resolvedOptions().timeZone} hint="For daily limits." />
            <Input
              name="approvalThresholdMinor"
              label="Approval threshold"
              hint="This much or more needs your yes."
              inputmode="decimal"
              value="50"
              required
            />
            <Input
              name="openingBalanceMinor"
              label="Opening balance"
              hint="A ledger: no real money moves."
              inputmode="decimal"
              value="1000"
            />
          </div>
        </Card>
        <Card title="Your first agent">
          <Input name="agentName" label="Name of the agent" value="Purchasing agent" required />
          <Ticks name="prices" legend="Where prices come from">
            <Tick
              name="prices"
              type="radio"
              value="sample"
              label="A sample catalog"
              hint="A dozen items to try it with. You can upload your own later."
              checked
            />
            <Tick
              name="prices"
              type="radio"
              value="stated"
              label="The agent states them"
              hint="For buying from shops. You see each price as the agent’s claim."
            />
          </Ticks>
        </Card>
        <Button kind="primary">Create the account</Button>
      </form>
    </AttemptContext.Provider>
  );
}

export function readSetup(data: FormData): FirstRun | Refusal {
  const currency = data.get('currency');
  if (typeof currency !== 'string' || !currencyDigits.has(currency))
    return invalidField('currency', 'Choose a currency.');
  const typed = new TypedForm(data, currency);
  const texts = ['name', 'ownerName', 'email', 'timeZone', 'agentName', 'prices'];
  const input = typed.check(firstRun, {
    ...Object.fromEntries(texts.map((name) => [name, typed.text(name)])),
    currency,
    approvalThresholdMinor: typed.amount('approvalThresholdMinor') ?? undefined,
    openingBalanceMinor: typed.amount('openingBalanceMinor') ?? 0,
  });
  if (input instanceof Refusal || firstOrder(input)) return input;
  return invalidField('approvalThresholdMinor', 'No order from the sample catalog reaches this. Give a lower one.');
}
