import { formatMoney } from '../../kernel/money.ts';
import { plural } from '../../kernel/visible-text.ts';
import type { ToolCall } from '../../schemas/actions.ts';
import type { Purchase } from '../../schemas/orders.ts';
import { inert, type LetterRow, type LetterSection, quoted } from '../../ui/letter.ts';
import { claimsOf, excerptOf, impactOf, isStated, type Particular, statedPricesWarning } from '../particulars.ts';
import type { Approval } from '../store.ts';
import { amountOf, labelOf, parameterRows } from '../wording.ts';

// Gmail clips a mail at about 100 kB. The review page shows everything.
const mostRows = 20;

function bill(approval: Approval, purchase: Purchase): LetterSection {
  const money = (amountMinor: number): string => formatMoney(amountMinor, approval.currency);
  const { lines, sums } = excerptOf(purchase, mostRows);
  const count = purchase.items.length;
  const rows = lines.map((line): LetterRow => {
    const price = `${line.quantity.toLocaleString('en-US')} × ${money(line.unitPriceMinor)}`;
    return [quoted(labelOf(line), 120), money(line.totalMinor), isStated(line) ? `${price} (stated price)` : price];
  });
  return {
    title: lines.length < count ? `The largest ${lines.length} of ${plural(count, 'line')}` : 'Items',
    layout: 'bill',
    rows: [
      ...rows,
      ...sums.map(([label, amountMinor]): Particular => [label, money(amountMinor)]),
      [`Total (${approval.currency})`, amountOf(approval) ?? null],
    ],
    text: purchase.items.some(isStated) ? statedPricesWarning : undefined,
  };
}

function parameters({ params }: ToolCall): LetterSection {
  const rows: LetterRow[] = [];
  const path: string[] = [];
  let isExact = true;
  for (const { depth, name, json } of parameterRows(params)) {
    path.splice(depth, path.length, name);
    if (json === undefined) continue;
    isExact &&= rows.length < mostRows && inert(json) === json;
    if (rows.length === mostRows) break;
    rows.push([quoted(path.join(' › '), 80), inert(json)]);
  }
  if (rows.length === 0) return { title: 'Parameters', text: 'There are none.' };
  const caveat = 'Some are shortened, left out or bracketed here. The review page shows them exactly.';
  return { title: 'Parameters', layout: 'stacked', rows, text: isExact ? undefined : caveat };
}

/** What is asked for. `more` are further details, in our own words. */
export function requestSections(approval: Approval, more: Particular[]): LetterSection[] {
  const claims = claimsOf(approval).map(([label, value]): Particular => [label, value && quoted(value)]);
  const details = { title: 'Details', rows: [...claims, ...more] };
  if (approval.kind === 'order') return [bill(approval, approval.subject), details];
  const amount = amountOf(approval);
  const spends: Particular = ['Spends', amount ? `${amount} (${approval.currency})` : null];
  return [
    { title: 'What it does', rows: [spends, ...impactOf(approval.subject)] },
    parameters(approval.subject),
    details,
  ];
}
