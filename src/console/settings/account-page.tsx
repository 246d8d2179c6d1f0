import { updateAccount } from '../../accounts/account.ts';
import { type Account, accountOf } from '../../accounts/store.ts';
import { Refusal } from '../../kernel/refusal.ts';
import { type AccountChanges, accountChanges } from '../../schemas/accounts.ts';
import { Card } from '../../ui/components.tsx';
import { changed, freshChanges, versionOf } from '../edits.ts';
import { doneUnless } from '../outcomes.ts';
import { type ConsolePage, owners } from '../page.ts';
import { PostForm, Submit } from '../parts/forms.tsx';
import { AmountInput, DurationInput, Input, Tick, Ticks, TimeZoneInput } from '../parts/inputs.tsx';
import type { TypedForm } from '../typed-form.ts';

function changesTo(account: Account, typed: TypedForm): AccountChanges | Refusal {
  const input = typed.check(accountChanges.required(), {
    name: typed.text('name'),
    timeZone: typed.text('timeZone'),
    approvalThresholdMinor: typed.amount('approvalThresholdMinor') ?? undefined,
    orderApprovalTtlSeconds: typed.seconds('orderApprovalTtlSeconds') ?? undefined,
    actionApprovalTtlSeconds: typed.seconds('actionApprovalTtlSeconds') ?? undefined,
    funding: typed.text('funding'),
  });
  return input instanceof Refusal ? input : changed(input, account);
}

export const accountPage: ConsolePage = {
  path: '/console/settings',
  roles: owners,
  show: async ({ account }) => ({
    title: 'Settings',
    lead: `The currency is ${account.currency}, and cannot be changed.`,
    body: (
      <div class="narrow">
        <PostForm name="save" target={versionOf(account)}>
          <Card title="The account">
            <Input name="name" label="Name" value={account.name} required />
            <TimeZoneInput value={account.timeZone} hint="Daily limits start again at its midnight." />
            <Ticks name="funding" legend="How orders are paid for">
              <Tick
                name="funding"
                type="radio"
                value="wallet"
                label="From the wallet"
                hint="An order needs enough funds."
                checked={account.funding === 'wallet'}
              />
              <Tick
                name="funding"
                type="radio"
                value="external"
                label="Elsewhere, such as by card"
                hint="Only approvals and each agent’s limits hold spending back."
                checked={account.funding === 'external'}
              />
            </Ticks>
          </Card>
          <Card title="Approvals">
            <AmountInput
              name="approvalThresholdMinor"
              label="Approval threshold"
              hint="Spending this much or more at once needs a person. An agent’s own threshold can only be lower."
              minor={account.approvalThresholdMinor}
              required
            />
            <DurationInput
              name="orderApprovalTtlSeconds"
              label="Time to approve an order"
              seconds={account.orderApprovalTtlSeconds}
              required
            />
            <DurationInput
              name="actionApprovalTtlSeconds"
              label="Time to approve a tool call"
              seconds={account.actionApprovalTtlSeconds}
              required
            />
          </Card>
          <Submit>Save the settings</Submit>
        </PostForm>
      </div>
    ),
  }),
  forms: {
    save: {
      async submit({ services, origin, path }, typed) {
        const saved = await services.writer.run(origin, async (books) => {
          const account = await accountOf(books, books.accountId);
          const changes = freshChanges(typed, account, changesTo(account, typed));
          return !changes || changes instanceof Refusal ? changes : updateAccount(books, changes);
        });
        return doneUnless(saved, path, 'saved');
      },
    },
  },
};
