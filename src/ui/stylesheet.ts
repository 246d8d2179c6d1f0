/** The colours of pages and mails. Each text colour has a contrast of 4.5 or more on the surfaces that it is used on. */
export const palettes = {
  light: {
    page: '#f4f5f3',
    surface: '#ffffff',
    sunken: '#f1f3f2',
    line: '#dfe3e1',
    edge: '#7f8b87',
    text: '#15211e',
    muted: '#56635f',
    accent: '#0d5c4d',
    'on-accent': '#ffffff',
    good: '#11623a',
    'good-tint': '#e4f3ea',
    warn: '#7a4a00',
    'warn-tint': '#fcf1d8',
    bad: '#a32a22',
    'bad-tint': '#fceae8',
    info: '#1c4f8a',
    'info-tint': '#e7f0fa',
  },
  dark: {
    page: '#0f1413',
    surface: '#181f1d',
    sunken: '#212a27',
    line: '#2d3835',
    edge: '#74827e',
    text: '#e9eeec',
    muted: '#a1aeaa',
    accent: '#74d3bb',
    'on-accent': '#06231c',
    good: '#84d9a6',
    'good-tint': '#16301f',
    warn: '#f0c674',
    'warn-tint': '#352a12',
    bad: '#f5a29b',
    'bad-tint': '#3b1d1a',
    info: '#9cc4f2',
    'info-tint': '#172a40',
  },
};

export const fonts = {
  text: "-apple-system, BlinkMacSystemFont, 'Segoe UI', Inter, Roboto, Arial, sans-serif",
  code: "ui-monospace, 'SF Mono', Menlo, Consolas, 'Liberation Mono', monospace",
};

function variables(palette: Record<string, string>): string {
  return Object.entries(palette)
    .map(([name, colour]) => `--${name}: ${colour};`)
    .join(' ');
}

export const stylesheet = `
:root { color-scheme: light dark; ${variables(palettes.light)} --radius: 12px; }
@media (prefers-color-scheme: dark) { :root { ${variables(palettes.dark)} } }
*, ::before, ::after { box-sizing: border-box; }
[hidden] { display: none !important; }
html { -webkit-text-size-adjust: 100%; scroll-padding: 1rem; }
body { margin: 0; background: var(--page); color: var(--text); font: 1rem/1.5 ${fonts.text}; overflow-wrap: break-word; }
h1, h2, h3, p, ul, ol, dl, dd, pre { margin: 0; }
h1 { font-size: 1.5rem; line-height: 1.25; font-weight: 650; letter-spacing: -0.015em; }
h2 { font-size: 1.0625rem; line-height: 1.3; font-weight: 650; }
h3 { font-size: 1rem; font-weight: 650; }
ul, ol { padding-left: 1.25rem; }
a { color: var(--accent); text-underline-offset: 0.15em; }
code, pre { font: 0.875em/1.5 ${fonts.code}; overflow-wrap: anywhere; }
pre { padding: 0.875rem 1rem; border-radius: 8px; background: var(--sunken); white-space: pre-wrap; }
summary { cursor: pointer; color: var(--accent); font-weight: 550; }
details[open] > summary { margin-bottom: 0.75rem; }
:focus-visible { outline: 2px solid var(--accent); outline-offset: 2px; }

.skip { position: absolute; left: 1rem; top: -4rem; padding: 0.5rem 1rem; background: var(--surface); z-index: 2; }
.skip:focus { top: 0.5rem; }
.masthead { background: var(--surface); border-bottom: 1px solid var(--line); }
.masthead > div, main { max-width: 38rem; margin: 0 auto; padding: 0 1rem; }
.wide .masthead > div, .wide main { max-width: 68rem; }
.masthead > div { display: flex; flex-wrap: wrap; align-items: center; justify-content: space-between; gap: 0 1.5rem; min-height: 3.5rem; }
.brand { display: inline-flex; align-items: center; gap: 0.5rem; min-height: 3.5rem; color: var(--text); font-weight: 650; letter-spacing: -0.01em; text-decoration: none; }
.brand rect { fill: var(--accent); }
.brand path { stroke: var(--on-accent); }
main { padding-block: 1.5rem 4rem; }
main, .stack, .card { display: flex; flex-direction: column; gap: 1rem; min-width: 0; }
.stack.tight { gap: 0.375rem; }
.row { display: flex; flex-wrap: wrap; align-items: center; gap: 0.5rem 0.75rem; }
.row.apart { justify-content: space-between; }
.muted { color: var(--muted); }
.small { font-size: 0.875rem; }
.figure { font-size: 2.5rem; line-height: 1.1; font-weight: 650; letter-spacing: -0.025em; }
.unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); white-space: nowrap; }
bdi { overflow-wrap: anywhere; }
/* A pile of combining marks must not paint over its neighbours. */
dd, td, h1 { overflow: clip; overflow-clip-margin: 4px; }

.card { padding: 1.25rem; border: 1px solid var(--line); border-radius: var(--radius); background: var(--surface); }
@media (min-width: 40rem) { .card { padding: 1.5rem; } main { padding-top: 2rem; } }

.neutral { --tone: var(--muted); --tint: var(--sunken); }
.good { --tone: var(--good); --tint: var(--good-tint); }
.warn { --tone: var(--warn); --tint: var(--warn-tint); }
.bad { --tone: var(--bad); --tint: var(--bad-tint); }
.info { --tone: var(--info); --tint: var(--info-tint); }
.badge { display: inline-block; padding: 0.125rem 0.625rem; border-radius: 1rem; background: var(--tint); color: var(--tone); font-size: 0.8125rem; font-weight: 600; white-space: nowrap; }
.notice { display: flex; flex-direction: column; gap: 0.25rem; padding: 0.875rem 1rem; border-radius: 10px; background: var(--tint); font-size: 0.9375rem; }
.notice > strong { color: var(--tone); font-weight: 650; }
.empty { display: flex; flex-direction: column; align-items: center; gap: 0.5rem; padding: 2rem 1rem; color: var(--muted); text-align: center; }
.empty > strong { color: var(--text); font-weight: 650; }

.facts { font-size: 0.9375rem; }
.facts > div { display: grid; grid-template-columns: minmax(5.75rem, 2fr) minmax(0, 5fr); gap: 0.75rem; padding: 0.5625rem 0; border-top: 1px solid var(--line); }
.facts > div:first-child { padding-top: 0; border-top: 0; }
.facts > div:last-child { padding-bottom: 0; }
.facts dt { color: var(--muted); }

.table { position: relative; overflow-x: auto; }
table { width: 100%; border-collapse: collapse; font-size: 0.9375rem; }
th, td { padding: 0.5625rem 0.5rem; border-top: 1px solid var(--line); text-align: left; vertical-align: top; }
thead th { padding-top: 0; border-top: 0; color: var(--muted); font-size: 0.8125rem; font-weight: 550; white-space: nowrap; }
tr > :first-child { padding-left: 0; }
tr > :last-child { padding-right: 0; }
.number { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }

.field > label + .muted { margin-top: -0.25rem; }
.field { display: flex; flex-direction: column; gap: 0.375rem; min-width: 0; }
.field > label, legend { padding: 0; font-size: 0.9375rem; font-weight: 600; }
.field .error { color: var(--bad); font-size: 0.875rem; font-weight: 550; }
fieldset { min-width: 0; margin: 0; padding: 0; border: 0; }
input, select, textarea, button { font: inherit; color: inherit; accent-color: var(--accent); }
.field > :is(input, select, textarea) { width: 100%; min-height: 2.75rem; padding: 0.5rem 0.75rem; border: 1px solid var(--edge); border-radius: 8px; background: var(--surface); }
.field > textarea { resize: vertical; }
.field > [aria-invalid] { border-color: var(--bad); box-shadow: 0 0 0 1px var(--bad); }
.choice { display: flex; align-items: baseline; gap: 0.625rem; padding: 0.25rem 0; }
.choice > input { flex: none; width: 1.125rem; height: 1.125rem; margin: 0; translate: 0 0.1875rem; }
.choice small { display: block; color: var(--muted); font-size: 0.875rem; }

.button { display: inline-flex; align-items: center; justify-content: center; min-height: 2.75rem; padding: 0.5rem 1.125rem; border: 1px solid var(--edge); border-radius: 8px; background: var(--surface); color: var(--text); font-weight: 600; text-align: center; text-decoration: none; cursor: pointer; }
.button:hover { background: var(--sunken); }
.button.primary { border-color: var(--accent); background: var(--accent); color: var(--on-accent); }
.button.primary:hover { filter: brightness(1.12); }
.button.danger { border-color: transparent; background: var(--bad-tint); color: var(--bad); }
.button.danger:hover { border-color: var(--bad); }
.button.compact { min-height: 2rem; padding: 0.125rem 0.75rem; font-size: 0.875rem; white-space: nowrap; }
@media (max-width: 30rem) { .card > .row:not(.apart) > .button:not(.compact) { flex: 1 1 auto; } }
.button:disabled { opacity: 0.6; cursor: default; }
`;
