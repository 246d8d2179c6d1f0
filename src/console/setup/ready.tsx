import type { VNode } from 'preact';
import type { Config } from '../../kernel/config.ts';
import { formatMoney } from '../../kernel/money.ts';
import type { FirstRun } from '../../schemas/console.ts';
import type { OrderRequest } from '../../schemas/orders.ts';
import { codeMinutes } from '../../signin/codes.ts';
import { consoleHome } from '../../signin/signed-in.tsx';
import { Card, Facts, Notice } from '../../ui/components.tsx';
import { Button } from '../../ui/controls.tsx';
import { McpCard } from '../agents/connection.tsx';
import { Copyable } from '../parts/values.tsx';
import { MailFolderNotice } from '../settings/mail-page.tsx';
import { curlLine, firstOrder } from './first-order.ts';
import type { FirstAccount } from './set-up.ts';

/** Its links open new tabs, because this page holds keys and cannot be shown again. */
export function Ready({ config, input, made }: { config: Config; input: FirstRun; made: FirstAccount }): VNode {
  const order = firstOrder(input) as OrderRequest;
  const total = formatMoney(order.expectedTotalMinor, input.currency);
  const curl = (more = {}): string => curlLine(config.publicUrl, made.agent.key, { ...order, ...more });
  return (
    <>
      <h1>Your account is ready</h1>
      <Notice tone="warn" title="Keep this tab open">
        You are signed in. The keys on this page are shown only this once.
      </Notice>
      <Card title="1. Order as the agent">
        <p>
          Run this in a terminal. The order comes to {total}, so it is stopped with <code>approval_required</code>.
        </p>
        <Copyable>{curl()}</Copyable>
      </Card>
      <Card title="2. Approve as yourself">
        <p>The request is in your inbox, and in a mail to {input.email}.</p>
        <div class="row">
          <Button kind="primary" href={consoleHome} target="_blank">
            Open the console
          </Button>
        </div>
        <MailFolderNotice config={config} />
      </Card>
      <Card title="3. Send the order again">
        <p>
          Put the <code>approvalId</code> from the first reply in place of <code>APPROVAL_ID</code>. The order goes
          through, once.
        </p>
        {input.openingBalanceMinor < order.expectedTotalMinor && (
          <Notice tone="warn" title="Add funds first">
            Approval is not funding, and the wallet holds less than {total}.{' '}
            <a href="/console/wallet" target="_blank" rel="noopener">
              Open the wallet
            </a>
          </Notice>
        )}
        <Copyable>{curl({ approvalId: 'APPROVAL_ID' })}</Copyable>
      </Card>
      <McpCard publicUrl={config.publicUrl} agentKey={made.agent.key} />
      <Card title="Add a passkey">
        <p>
          With one, an agent that can read your mail still cannot approve. This link works for {codeMinutes} minutes,
          and on another device its code is <code class="unbroken">{made.enrolment.code}</code>.
        </p>
        <div class="row">
          <Button href={made.enrolment.url} target="_blank">
            Add a passkey
          </Button>
        </div>
      </Card>
      <Card title="Your keys">
        <Facts
          facts={[
            ['Agent key', <code class="copyable">{made.agent.key}</code>],
            ['Admin key', <code class="copyable">{made.adminKey}</code>],
          ]}
        />
        <p class="muted">The admin key can change everything through the API. Never give it to an agent.</p>
      </Card>
    </>
  );
}
