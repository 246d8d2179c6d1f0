import type { VNode } from 'preact';
import { render } from 'preact-render-to-string';
import { type Letter, type LetterRow, type LetterSection, letterText, statedRows } from './letter.ts';
import { fonts, palettes } from './stylesheet.ts';

// Many mail programs drop a style element, so the light look is inline and only the dark one depends on it.
const { light, dark } = palettes;
const darkLook = `@media (prefers-color-scheme: dark) {
  .page { background: ${dark.page} !important; }
  .sheet { background: ${dark.surface} !important; }
  .sheet, td { border-color: ${dark.line} !important; }
  .text { color: ${dark.text} !important; }
  .muted { color: ${dark.muted} !important; }
  .banner { background: ${dark['info-tint']} !important; color: ${dark.info} !important; }
  .button { background: ${dark.accent} !important; color: ${dark['on-accent']} !important; }
}`;

const text = `color:${light.text};`;
const muted = `color:${light.muted};`;
const wraps = 'word-break:break-word;overflow-wrap:anywhere;';
const cell = `padding:9px 0;border-top:1px solid ${light.line};font-size:15px;vertical-align:top;overflow:hidden;`;

function Cells({
  row: [label, value, note],
  layout,
}: { row: LetterRow<string> } & Pick<LetterSection, 'layout'>): VNode {
  if (layout === 'stacked') {
    return (
      <td class="text" style={`${cell}${text}${wraps}`}>
        <div class="muted" style={`font-size:13px;${muted}`}>
          {label}
        </div>
        <div style={`font:14px/1.5 ${fonts.code}`}>{value}</div>
      </td>
    );
  }
  const isBill = layout === 'bill';
  return (
    <>
      <td
        class={isBill ? 'text' : 'muted'}
        style={`${cell}padding-right:12px;${isBill ? text + wraps : `${muted}width:30%`}`}
      >
        {label}
        {note && (
          <div class="muted" style={`font-size:13px;${muted}`}>
            {note}
          </div>
        )}
      </td>
      <td class="text" style={`${cell}${text}${isBill ? 'text-align:right;white-space:nowrap' : wraps}`}>
        {value}
      </td>
    </>
  );
}

function Rows({ section }: { section: LetterSection }): VNode {
  const rows = statedRows(section);
  return (
    <table role="presentation" width="100%" style="border-collapse:collapse">
      {rows.map((row) => (
        <tr style={section.layout === 'bill' && row === rows.at(-1) ? 'font-weight:700' : undefined}>
          <Cells row={row} layout={section.layout} />
        </tr>
      ))}
    </table>
  );
}

function Paragraph({ part }: { part: string | string[] }): VNode {
  if (!Array.isArray(part))
    return (
      <p class="text" style={`margin:12px 0 0;${text}`}>
        {part}
      </p>
    );
  return (
    <ul class="text" style={`margin:12px 0 0;padding-left:20px;${text}`}>
      {part.map((point) => (
        <li>{point}</li>
      ))}
    </ul>
  );
}

function Section({ section }: { section: LetterSection }): VNode {
  return (
    <div style="margin-top:28px">
      {section.title && (
        <h2 class="text" style={`margin:0 0 8px;font-size:16px;${text}`}>
          {section.title}
        </h2>
      )}
      {section.rows && <Rows section={section} />}
      {section.text && (
        <p class="muted" style={`margin:8px 0 0;font-size:14px;${muted}`}>
          {section.text}
        </p>
      )}
      {section.code && (
        <p class="muted" style={`margin:8px 0 0;font:11px/1.5 ${fonts.code};word-break:break-all;${muted}`}>
          {section.code}
        </p>
      )}
    </div>
  );
}

function Sheet({ banner, heading, figure, paragraphs, button, sections = [] }: Letter): VNode {
  return (
    <div
      class="sheet"
      style={`padding:28px 24px;border:1px solid ${light.line};border-radius:12px;background:${light.surface}`}
    >
      {banner && (
        <p
          class="banner"
          style={`margin:0 0 20px;padding:10px 14px;border-radius:8px;font-size:15px;background:${light['info-tint']};color:${light.info}`}
        >
          {banner}
        </p>
      )}
      <h1
        class="text"
        style={`margin:0;font-size:${figure ? 17 : 22}px;font-weight:600;line-height:1.3;${text}${wraps}`}
      >
        {heading}
        {figure && (
          <span style="display:block;margin-top:4px;font-size:36px;font-weight:700;letter-spacing:-0.02em">{` ${figure}`}</span>
        )}
      </h1>
      {paragraphs.map((part) => (
        <Paragraph part={part} />
      ))}
      {button && (
        <p style="margin:22px 0 0">
          <a
            class="button"
            href={button.url}
            style={`display:inline-block;padding:12px 22px;border-radius:8px;font-weight:600;text-decoration:none;background:${light.accent};color:${light['on-accent']}`}
          >
            {button.label}
          </a>
        </p>
      )}
      {sections.map((section) => (
        <Section section={section} />
      ))}
    </div>
  );
}

function MailLayout(letter: Letter): VNode {
  return (
    <html lang="en">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <meta name="color-scheme" content="light dark" />
        <meta name="format-detection" content="telephone=no, date=no, address=no, email=no" />
        <title>{letter.subject}</title>
        <style dangerouslySetInnerHTML={{ __html: darkLook }} />
      </head>
      <body class="page" style={`margin:0;background:${light.page}`}>
        <div
          style={`max-width:560px;margin:0 auto;padding:24px 12px;font-family:${fonts.text};font-size:16px;line-height:1.5`}
        >
          <p class="text" style={`margin:0 0 14px 4px;font-weight:700;${text}`}>
            Countersign
          </p>
          <Sheet {...letter} />
          <p class="muted" style={`margin:16px 4px 0;font-size:13px;${muted}`}>
            {letter.footer}
          </p>
        </div>
      </body>
    </html>
  );
}

export interface RenderedMail {
  to: { name: string; address: string };
  subject: string;
  text: string;
  html: string;
}

export function renderMail({ name, email }: { name: string; email: string }, letter: Letter): RenderedMail {
  const html = `<!doctype html>${render(<MailLayout {...letter} />)}`;
  return { to: { name, address: email }, subject: letter.subject, text: letterText(letter), html };
}
