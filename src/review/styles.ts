export const reviewStyles = `
.review { display: grid; grid-template-columns: minmax(0, 1fr); gap: 1rem; width: 100%; max-width: 36rem; margin: 0 auto; }
.review h1 { font-size: 1.125rem; font-weight: 550; letter-spacing: 0; }
.review h1 .figure, .review h1 .deed { display: block; margin-top: 0.25rem; }
.figure small { color: var(--muted); font-size: 1rem; font-weight: 550; letter-spacing: 0; }
.deed { font-size: 1.625rem; font-weight: 650; letter-spacing: -0.02em; }
.reasons { padding-top: 1rem; border-top: 1px solid var(--line); font-size: 0.9375rem; }
.reasons h2 { color: var(--muted); font-size: 0.875rem; font-weight: 550; }
.reasons li:only-child { margin-left: -1.25rem; list-style: none; }
.other-way { padding-top: 1rem; border-top: 1px solid var(--line); }
#outcome .notice { margin: -1.25rem -1.25rem 0; padding: 1.25rem; border-radius: 11px 11px 0 0; }
#outcome .notice:only-child { margin-bottom: -1.25rem; border-radius: 11px; }
#outcome .notice > strong { font-size: 1.25rem; }
#outcome .notice.neutral { --tone: var(--text); --tint: var(--line); }
#outcome .card { padding: 1.25rem; }
.standing small { display: block; color: var(--muted); }
.standing .facts > div { grid-template-columns: minmax(0, 1fr) auto; }
.standing dd { text-align: right; font-variant-numeric: tabular-nums; }
@media (min-width: 60rem) {
  .review { grid-template-columns: minmax(0, 1fr) 23rem; gap: 1.25rem; align-items: start; max-width: none; }
  .review > .stack { gap: 1.25rem; }
  .review > .notice { grid-column: 1 / -1; }
  #outcome { order: 1; }
  .jump { display: none; }
}
@media (min-width: 60rem) and (min-height: 52rem) { #decide { position: sticky; top: 1.25rem; } }

.bill td:first-child { width: 100%; }
.bill small { display: block; color: var(--muted); font-size: 0.8125rem; }
.bill .claim { color: var(--warn); font-weight: 550; }
.bill tfoot th { color: var(--muted); font-weight: 400; }
.bill tfoot tr:last-child > * { padding-bottom: 0; color: var(--text); font-size: 1rem; font-weight: 650; }

.parameters > div { display: flex; flex-wrap: wrap; align-items: baseline; gap: 0 0.75rem; }
.parameters dt { min-width: 27.5%; overflow: clip; }
.parameters .group dt { color: var(--text); font-weight: 550; }
.parameters .depth-1 dt { padding-left: 0.875rem; }
.parameters .depth-2 dt { padding-left: 1.75rem; }
.parameters .depth-3 dt { padding-left: 2.625rem; }
.parameters code { white-space: break-spaces; }
`;
