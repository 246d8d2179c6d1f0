import { shorten, visibleText } from '../kernel/visible-text.ts';

/** A row whose value is null is left out. */
export type LetterRow<Value = string | null> = [label: string, value: Value, note?: string];

export interface LetterSection {
  title?: string;
  text?: string;
  rows?: LetterRow[];
  /** A bill's last row is its total. Stacked rows have the value below the label. Otherwise they are side by side. */
  layout?: 'bill' | 'stacked';
  code?: string;
}

/** One description of a mail, from which its text and HTML parts are both made. */
export interface Letter {
  subject: string;
  /** A warning above all else. */
  banner?: string;
  heading: string;
  figure?: string;
  /** An array is a list. */
  paragraphs: (string | string[])[];
  button?: { label: string; url: string };
  sections?: LetterSection[];
  footer: string;
}

// An email address is what a principal checks in a recipient, and cannot pose as a web link.
const plainAddress = /^"?(?!www\.)[\w.+-]+@[\w-]+\.[\w.-]+"?$/i;
// Two slashes, a dot before what could be a top-level domain, and the last dot of an IP address.
const linkMaking = /\/\/+|(?<=[^\s.])\.(?=\p{L}[\p{L}\p{M}\p{N}-])|(?<=\d\.\d{1,3}\.\d{1,3})\.(?=\d)/gu;

/**
 * Someone else's text, for a mail. Mail programs make a link of anything like a URL or a host name, so those are
 * broken with brackets. Runs of spaces are closed up, or they could wrap a false total onto a line of its own.
 */
export function inert(text: string, characters = 200): string {
  const words = shorten(
    visibleText(shorten(text, 2 * characters))
      .replace(/[\s\u2800]+/g, ' ')
      .trim(),
    characters,
  ).split(' ');
  return words.map((word) => (plainAddress.test(word) ? word : word.replace(linkMaking, '[$&]'))).join(' ');
}

/** The agent's own words, in quotation marks that it cannot close. */
export function quoted(text: string, characters?: number): string {
  return `“${inert(text, characters).replace(/[“”]/g, '"')}”`;
}

export function statedRows({ rows = [] }: LetterSection): LetterRow<string>[] {
  return rows.filter((row): row is LetterRow<string> => row[1] !== null);
}

/** The link has a line to itself, so that wrapping is least likely to cut it. */
export function letterText({ banner, heading, figure, paragraphs, button, sections = [], footer }: Letter): string {
  const lines = (parts: (string | undefined)[]): string => parts.filter(Boolean).join('\n');
  const details = sections.map((section) =>
    lines([
      section.title?.toUpperCase(),
      ...statedRows(section).map(([label, value, note]) => `  ${label}${note ? `, ${note}` : ''}: ${value}`),
      section.text,
      section.code,
    ]),
  );
  const prose = paragraphs.map((part) => (Array.isArray(part) ? lines(part.map((point) => `- ${point}`)) : part));
  const opening = figure ? `${heading} ${figure}.` : `${heading}.`;
  const blocks = [banner, opening, ...prose, button && `${button.label}:\n${button.url}`, ...details, footer];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
