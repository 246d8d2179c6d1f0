import { reviewStyles } from '../review/styles.ts';

/** Also for first-run set-up, which has no menu. */
export const partStyles = `
.pair { display: grid; gap: 1rem; grid-template-columns: repeat(auto-fill, minmax(min(14rem, 100%), 1fr)); }
.pair > .field { justify-content: space-between; }
.pair:has(.error) > .field { justify-content: start; }
.duration { display: grid; grid-template-columns: minmax(0, 1fr) 7.5rem; gap: 0.75rem; align-items: end; }
.duration:has(.error) { align-items: start; }
legend { margin-bottom: 0.25rem; }
input[readonly] { color: var(--muted); }
::file-selector-button { margin-right: 0.75rem; padding: 0.125rem 0.75rem; border: 0; border-radius: 6px; background: var(--sunken); color: var(--text); font: inherit; }
.copyable { word-break: break-all; -webkit-user-select: all; user-select: all; }
.unbroken { white-space: nowrap; }
`;

const shell = `
#menu { inset: 3.75rem 0.75rem auto auto; width: min(18rem, 100% - 1.5rem); max-height: calc(100dvh - 4.5rem); margin: 0; padding: 0.5rem; border: 1px solid var(--line); border-radius: var(--radius); background: var(--surface); color: inherit; font-size: 0.9375rem; box-shadow: 0 12px 32px #0003; }
#menu ul { padding: 0.375rem 0; border-top: 1px solid var(--line); list-style: none; }
#menu :is(a, button) { display: flex; justify-content: space-between; align-items: center; width: 100%; padding: 0.4375rem 0.75rem; border: 0; border-radius: 8px; background: none; color: var(--text); text-decoration: none; cursor: pointer; }
#menu :is(a, button):hover { background: var(--sunken); }
#menu a[aria-current] { background: var(--sunken); color: var(--accent); font-weight: 650; }
#menu p { padding: 0.25rem 0.75rem 0.625rem; overflow: hidden; color: var(--muted); font-size: 0.875rem; text-overflow: ellipsis; white-space: nowrap; }
#menu .me { margin-top: auto; padding-top: 0.5rem; border-top: 1px solid var(--line); font-size: 0.875rem; }
#menu::backdrop { background: #0004; }
#menu .me p { padding-bottom: 0.25rem; }
.count { position: relative; min-width: 1.375rem; padding: 0 0.375rem; border-radius: 1rem; background: var(--accent); color: var(--on-accent); font-size: 0.8125rem; font-weight: 650; text-align: center; }
@media (min-width: 64rem) {
  body.wide { padding-left: 14.5rem; }
  .wide main { max-width: 72rem; padding-inline: 2rem; }
  .masthead { position: fixed; inset: 0 auto 0 0; width: 14.5rem; overflow-y: auto; border-right: 1px solid var(--line); border-bottom: 0; }
  .wide .masthead > div { flex-flow: column; align-items: stretch; min-height: 100%; padding: 0.75rem; }
  .brand { min-height: 2.75rem; padding: 0 0.75rem; }
  #open-menu { display: none; }
  #menu { position: static; display: flex; flex: 1; flex-direction: column; width: auto; max-height: none; padding: 0; overflow: visible; border: 0; box-shadow: none; }
  .columns { grid-template-columns: minmax(0, 3fr) minmax(0, 2fr); }
  .columns.level { grid-template-columns: minmax(0, 2fr) minmax(0, 3fr); }
  .filters:nth-child(n) { grid-template-columns: repeat(auto-fill, minmax(10rem, 1fr)); }
}
.heading { display: flex; flex-wrap: wrap; align-items: end; justify-content: space-between; gap: 0.75rem 1.5rem; margin-bottom: 0.25rem; }
.heading > .stack { flex: 1 1 16rem; }
.back { align-self: start; font-size: 0.875rem; text-decoration: none; }
.back::before { content: ''; display: inline-block; width: 0.4375rem; height: 0.4375rem; margin: 0 0.3125rem 0.0625rem 0.125rem; border: solid; border-width: 0 0 1.5px 1.5px; rotate: 45deg; }
main:has(> .narrow) > * { max-width: 44rem; }
:where(.columns) { display: grid; grid-template-columns: minmax(0, 1fr); align-items: start; gap: 1rem; }
.columns.level { align-items: stretch; }
.card h2 { min-width: 0; }
.card li { font-size: 0.9375rem; }
.card h3 { color: var(--muted); font-size: 0.875rem; }
.money { font-variant-numeric: tabular-nums; white-space: nowrap; }
.figure .money { white-space: normal; }
.incoming { color: var(--good); }

.confirm { width: min(26rem, 100% - 2rem); padding: 1.5rem; border: 1px solid var(--line); border-radius: var(--radius); background: var(--surface); color: var(--text); font-size: 1rem; font-weight: 400; text-align: left; white-space: normal; box-shadow: 0 16px 48px #0004; }
.confirm::backdrop { background: #0007; }
`;

const lists = `
.filters { display: grid; grid-template-columns: repeat(auto-fill, minmax(8.75rem, 1fr)); align-items: end; gap: 0.75rem; }
.filters:has(.error) { align-items: start; }
.filters .field > label { color: var(--muted); font-size: 0.8125rem; font-weight: 550; }
.filters .field > :is(input, select), .filters .button { height: 2.5rem; min-height: 0; padding-block: 0.25rem; }
.filters .field:has([type=search]) { grid-column: span 2; }
search { display: block; padding-bottom: 0.5rem; }

.list td { padding-block: 0.75rem; vertical-align: middle; }
.list td:first-child { overflow-wrap: anywhere; }
.list td:last-child { font-weight: 600; }
.list td:last-child > .muted { font-weight: 400; }
.list tr:last-child td { padding-bottom: 0.25rem; }
.list time { color: var(--muted); font-size: 0.875rem; white-space: nowrap; }
.list td:first-child time { white-space: normal; }
.list form:not(.confirm form) { align-items: end; }
.lead { color: var(--text); font-weight: 600; text-decoration: none; }
a.lead { color: var(--accent); }
a.lead:hover { text-decoration: underline; }
@media (min-width: 48.01rem) { .list td:first-child { width: 42%; } .list td:first-child:nth-last-child(-n + 3) { width: 65%; } .list .limit { min-width: 17rem; padding-right: 1rem; } }
@media (max-width: 48rem) {
  .list thead { display: none; }
  .list :is(table, tbody) { display: block; }
  .list tr { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0.25rem 0.625rem; padding: 0.75rem 0; border-top: 1px solid var(--line); }
  .list tr:first-child { padding-top: 0; border-top: 0; }
  .list tr:last-child { padding-bottom: 0.25rem; }
  .list tr::before { content: ''; order: -1; flex-basis: 100%; }
  .list tr td:nth-child(n) { min-width: 0; padding: 0; border: 0; }
  .list td:not(:first-child, :last-child) { color: var(--muted); font-size: 0.875rem; }
  .list td:first-child { order: -3; flex: 1 1 40%; }
  .list td:last-child { order: -2; }
  .list td:has(.limit) { flex-basis: 100%; }
  .labelled::before { content: attr(data-label) ' '; }
}
`;

const figures = `
.limit { display: flex; flex-direction: column; gap: 0.375rem; font-size: 0.875rem; }
.limit .row { row-gap: 0; }
.limit rect { fill: var(--line); }
.limit .used { fill: var(--accent); }
.limit .nearly { fill: var(--warn); }

.approved { --series: var(--accent); }
.unattended { --series: color-mix(in srgb, var(--accent) 50%, var(--surface)); }
.chart { display: flex; gap: 0.5rem; color: var(--muted); font-size: 0.75rem; }
.chart svg { flex: 1; min-width: 0; overflow: visible; }
.scale { display: flex; flex-direction: column; justify-content: space-between; height: 160px; line-height: 20px; text-align: right; }
.chart line { stroke: var(--line); }
.chart rect { fill: var(--series); }
.chart text { fill: currentColor; }
.legend { display: flex; flex-wrap: wrap; gap: 0.5rem min(2.5rem, 4vw); }
.legend dt { color: var(--muted); font-size: 0.875rem; }
.legend dt::before { content: ''; display: inline-block; width: 0.625rem; height: 0.625rem; margin-right: 0.375rem; border-radius: 2px; background: var(--series); }
.legend dd { font-size: 1.5rem; font-weight: 650; letter-spacing: -0.015em; font-variant-numeric: tabular-nums; }

.timeline { padding: 0; list-style: none; font-size: 0.9375rem; }
.timeline li { position: relative; display: flex; flex-direction: column; margin-left: 0.3125rem; padding: 0 0 1.125rem 1.25rem; }
.timeline li:last-child { padding-bottom: 0; }
.timeline li::before { content: ''; position: absolute; top: 0.4375rem; left: -0.3125rem; width: 0.625rem; height: 0.625rem; border-radius: 50%; background: var(--tone); }
.timeline li:not(:last-child)::after { content: ''; position: absolute; inset: 1.375rem auto -0.125rem -0.5px; border-left: 1px solid var(--line); }
.timeline strong { font-weight: 600; }
`;

export const consoleStyles = [reviewStyles, partStyles + shell + lists + figures];
