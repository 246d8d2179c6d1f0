import type { VNode } from 'preact';
import { formatMoney } from '../../kernel/money.ts';
import { Labelled, List } from '../parts/lists.tsx';
import type { DaySpend } from './daily-spend.ts';

const dayName = new Intl.DateTimeFormat('en-US', { day: 'numeric', month: 'short', timeZone: 'UTC' });
const nameOf = ({ date }: DaySpend): string => dayName.format(new Date(date));
const totalOf = (day: DaySpend): number => day.approvedMinor + day.unattendedMinor;

// Across, the chart is laid out in percentages and has no viewBox, so its text stays one size on any screen.
const plot = { top: 10, height: 140, labels: 170, whole: 176 };
const percent = (share: number): string => `${(share * 100).toFixed(2)}%`;

/** The top of the scale: the next round amount whose half is round too. */
function ceilingOver(amountMinor: number): number {
  const power = 10 ** Math.floor(Math.log10(amountMinor));
  return power * ([2, 4, 6, 8].find((step) => step * power >= amountMinor) ?? 10);
}

function Bars({ days, currency }: { days: DaySpend[]; currency: string }): VNode {
  const ceiling = ceilingOver(Math.max(...days.map(totalOf)));
  const heightOf = (amountMinor: number): number =>
    amountMinor === 0 ? 0 : Math.max(1.5, Math.round((amountMinor / ceiling) * plot.height));
  const floor = plot.top + plot.height;
  const levels = [ceiling, ceiling / 2, 0];
  const slot = 1 / days.length;
  return (
    <div class="chart">
      <div class="scale" aria-hidden="true">
        {levels.map((level) => (
          <span>{formatMoney(level, currency).replace(/\.0+$/, '')}</span>
        ))}
      </div>
      <svg width="100%" height={plot.whole} role="img" aria-label="Daily spend. The figures follow.">
        {levels.map((level) => (
          <line x1="0" x2="100%" y1={floor - heightOf(level)} y2={floor - heightOf(level)} />
        ))}
        {days.map((day, at) => {
          const [lower, upper] = [heightOf(day.unattendedMinor), heightOf(day.approvedMinor)];
          const column = { x: percent((at + 0.16) * slot), width: percent(0.68 * slot) };
          return (
            <g>
              <title>{`${nameOf(day)}: ${formatMoney(totalOf(day), currency)}`}</title>
              {lower > 0 && <rect class="unattended" {...column} y={floor - lower} height={lower} />}
              {upper > 0 && <rect class="approved" {...column} y={floor - lower - upper} height={upper} />}
              {at % 7 === 4 && (
                <text x={percent((at + 0.5) * slot)} y={plot.labels} text-anchor="middle">
                  {nameOf(day)}
                </text>
              )}
            </g>
          );
        })}
      </svg>
    </div>
  );
}

export function SpendChart({ days, currency }: { days: DaySpend[]; currency: string }): VNode {
  const active = days.filter((day) => totalOf(day) > 0);
  if (active.length === 0) return <p class="muted">It has spent nothing in the last {days.length} days.</p>;
  const money = (amountMinor: number): string => formatMoney(amountMinor, currency);
  const sum = (part: 'approvedMinor' | 'unattendedMinor'): string =>
    money(active.reduce((total, day) => total + day[part], 0));
  return (
    <>
      <dl class="legend">
        <div>
          <dt class="approved">Approved by a person</dt>
          <dd>{sum('approvedMinor')}</dd>
        </div>
        <div>
          <dt class="unattended">Unattended</dt>
          <dd>{sum('unattendedMinor')}</dd>
        </div>
      </dl>
      <Bars days={days} currency={currency} />
      <details class="small">
        <summary>Show the figures</summary>
        <List
          label="Daily spend"
          rows={active.toReversed()}
          columns={[
            { heading: 'Day', cell: nameOf },
            {
              heading: 'Approved',
              number: true,
              cell: (day) => <Labelled as="Approved">{money(day.approvedMinor)}</Labelled>,
            },
            {
              heading: 'Unattended',
              number: true,
              cell: (day) => <Labelled as="Unattended">{money(day.unattendedMinor)}</Labelled>,
            },
            { heading: 'Total', number: true, cell: (day) => money(totalOf(day)) },
          ]}
        />
      </details>
    </>
  );
}
