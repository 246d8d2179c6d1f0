import type { ComponentChildren, VNode } from 'preact';
import { formatMoney } from '../../kernel/money.ts';
import type { Instant } from '../../kernel/time.ts';
import { Badge, Card, Notice, Text } from '../../ui/components.tsx';
import { Time } from '../../ui/time.tsx';
import { useVisit } from './visit-context.ts';

export function Money({ minor }: { minor: number | null }): VNode {
  const { currency } = useVisit().account;
  return minor === null ? (
    <span class="muted">No amount</span>
  ) : (
    <span class="money">{formatMoney(minor, currency)}</span>
  );
}

export function When({ at }: { at: Instant }): VNode {
  return <Time at={at} zone={useVisit().account.timeZone} />;
}

export function Source({ agent, reference }: { agent: string; reference: string }): VNode {
  return (
    <>
      <Text>{agent}</Text> · <Text>{reference}</Text>
    </>
  );
}

export function TestBadge({ of }: { of: { test: boolean } }): VNode | null {
  return of.test ? <Badge tone="info">Test</Badge> : null;
}

/** One click selects all of it. */
export function Copyable({ children }: { children: string }): VNode {
  return <pre class="copyable">{children}</pre>;
}

export function ShownOnce({ secret, children }: { secret: string; children: ComponentChildren }): VNode {
  return (
    <Card>
      <Notice tone="warn" title="Copy it now">
        It is shown only this once. If you lose it, replace it.
      </Notice>
      <Copyable>{secret}</Copyable>
      <p>{children}</p>
    </Card>
  );
}
