import { shorten, visibleText } from '../kernel/visible-text.ts';

export interface LetterSection {
  title?: string;
  text?: string;
  /** A row whose value is null is left out. */
  rows?: [label: string, value: string | null][];
  /** Sets the rows as a bill, whose last row is the total. */
  bill?: boolean;
  code?: string;
}

/** One description of a mail, from which its text and HTML parts are both made. */
export interface Letter {
  subject: string;
  /** A warning above all else. */
  banner?: string;
  heading: string;
  figure?: string;
  paragraphs: string[];
  button?: { label: string; url: string };
  sections?: LetterSection[];
  footer: string;
}

const plainAddress = /^"?[\w.+-]+@[\w.-]+"?$/;
const linkMaking = /:(?=[/\\]{2})|(?<=[\p{L}\p{N}_-])\.(?=\p{L}[\p{L}\p{N}-])|(?<=\d\.\d{1,3}\.\d{1,3})\.(?=\d)/gu;

/**
 * Someone else's text, for a mail. Mail programs make a link of anything like a URL or a host name, so those are
 * broken with brackets. Runs of spaces are closed up, or they could wrap a false total onto a line of its own.
 */
export function inert(text: string, characters = 200): string {
  const words = shorten(visibleText(shorten(text, 2 * characters)).replace(/[\s\u2800]+/g, ' '), characters).split(' ');
  return words.map((word) => (plainAddress.test(word) ? word : word.replace(linkMaking, '[$&]'))).join(' ');
}

/** The agent's own words, in quotation marks that it cannot close. */
export function quoted(text: string, characters?: number): string {
  return `“${inert(text, characters).replace(/[“”]/g, '"')}”`;
}

export function statedRows({ rows = [] }: LetterSection): [label: string, value: string][] {
  return rows.filter((row): row is [string, string] => row[1] !== null);
}

/** The link has a line to itself, so that wrapping is least likely to cut it. */
export function letterText({ banner, heading, figure, paragraphs, button, sections = [], footer }: Letter): string {
  const lines = (parts: (string | undefined)[]): string => parts.filter(Boolean).join('\n');
  const details = sections.map((section) =>
    lines([
      section.title?.toUpperCase(),
      ...statedRows(section).map(([label, value]) => `  ${label}: ${value}`),
      section.text,
      section.code,
    ]),
  );
  const opening = figure ? `${heading} ${figure}.` : `${heading}.`;
  const blocks = [banner, opening, ...paragraphs, button && `${button.label}:\n${button.url}`, ...details, footer];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
