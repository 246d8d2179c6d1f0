import { formatMoney } from '../kernel/money.ts';
import { markdownCode, plural } from '../kernel/visible-text.ts';
import type { ToolCall } from '../schemas/actions.ts';
import type { Purchase } from '../schemas/orders.ts';
import type { Approval } from './store.ts';
import { amountOf, labelOf, parameterRows, reasonsOf, riskOf, withoutAddresses } from './wording.ts';

// An order is decided on the review page, which shows every line. An action may be decided on this text alone.
const orderLinesShown = 10;

function quoted(text: string): string {
  return markdownCode(withoutAddresses(text));
}

function orderLines({ reference, currency, previousAmountMinor }: Approval, purchase: Purchase): string[] {
  const { items, taxMinor, shippingMinor, merchant } = purchase;
  const money = (amountMinor: number): string => formatMoney(amountMinor, currency);
  const lines = items.slice(0, orderLinesShown).map((line) => {
    const claim = line.sku === undefined ? " (the agent's price)" : '';
    return `- ${line.quantity} × ${quoted(labelOf(line))} at ${money(line.unitPriceMinor)}${claim}`;
  });
  if (items.length > orderLinesShown) lines.push(`- and ${plural(items.length - orderLinesShown, 'more line')}`);
  if (taxMinor > 0) lines.push(`- Tax: ${money(taxMinor)}`);
  if (shippingMinor > 0) lines.push(`- Shipping: ${money(shippingMinor)}`);
  if (previousAmountMinor !== null) lines.push(`- Replaces a request for ${money(previousAmountMinor)}`);
  if (merchant !== null) lines.push(`- Merchant: ${quoted(merchant)}`);
  return [...lines, `- Reference: ${quoted(reference)}`];
}

function actionLines(approval: Approval, call: ToolCall): string[] {
  const amount = amountOf(approval);
  const parameters = parameterRows(call.params).map(
    ({ depth, name, json }) =>
      `${'  '.repeat(depth)}- ${markdownCode(name)}:${json === undefined ? '' : ` ${markdownCode(json)}`}`,
  );
  return [
    ...(amount ? [`- Amount: **${amount}**`] : []),
    ...(call.affectedCount === null ? [] : [`- Affects: **${plural(call.affectedCount, 'item')}**`]),
    `- Risk: ${riskOf(call)}`,
    `- Can be undone: ${call.reversible ? 'yes' : '**no**'}`,
    `- Tool: ${markdownCode(call.tool)}`,
    `- Reference: ${quoted(approval.reference)}`,
    '',
    ...(parameters.length > 0 ? ['Parameters:', '', ...parameters] : ['It has no parameters.']),
  ];
}

/** What a chat shows. Every piece of someone else's text is in a code span, so none of it can become markup. */
export function promptMarkdownOf(approval: Approval): string {
  const [request, details] =
    approval.kind === 'order'
      ? [`spend **${amountOf(approval)}**`, orderLines(approval, approval.subject)]
      : [`run ${markdownCode(approval.subject.title)}`, actionLines(approval, approval.subject)];
  return [
    `**Approval needed${approval.test ? ' (test)' : ''}.** ${quoted(approval.agentName)} asks to ${request}.`,
    '',
    ...details,
    '',
    `${reasonsOf(approval).join(' ')} The request expires at ${approval.expiresAt.slice(0, 16).replace('T', ' ')} UTC.`,
  ].join('\n');
}
