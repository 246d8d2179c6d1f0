import Table from 'cli-table3';
import type { Command } from 'commander';
import { shorten, visibleText } from '../kernel/visible-text.ts';

export type Cell = string | number | null | undefined;

// JSON.stringify leaves these as they are, and a terminal acts on some of them.
const rawInJson = /[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g;

export function printJson(value: unknown): void {
  const json = JSON.stringify(value, null, process.stdout.isTTY ? 2 : undefined);
  console.log(json.replace(rawInJson, (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`));
}

/** Prints a result: JSON with `--json`, and otherwise the text for a person. */
export function print(options: { json?: boolean }, value: unknown, forPeople: () => string): void {
  if (options.json) printJson(value);
  else console.log(forPeople());
}

const lineParts = 'top top-mid top-left top-right bottom bottom-mid bottom-left bottom-right left left-mid mid mid-mid';
const noLines = Object.fromEntries(`${lineParts} right right-mid`.split(' ').map((part) => [part, '']));
const longestCell = 60;

function layOut(rows: string[][], colAligns: ('left' | 'right')[] = []): string {
  const style = { head: [], border: [], compact: true, 'padding-left': 0, 'padding-right': 0 };
  const laidOut = new Table({ chars: { ...noLines, middle: '  ' }, style, colAligns });
  laidOut.push(...rows);
  return laidOut.toString().replace(/ +$/gm, '');
}

/** Every cell is made inert, so others' text is safe here. A heading that ends in ">" aligns its column right. */
export function table(headings: string[], rows: Cell[][], whenEmpty = 'There are none.'): string {
  if (rows.length === 0) return whenEmpty;
  return layOut(
    [
      headings.map((heading) => heading.replace(/>$/, '').toUpperCase()),
      ...rows.map((row) => row.map((cell) => shorten(visibleText(String(cell ?? '-')), longestCell))),
    ],
    headings.map((heading) => (heading.endsWith('>') ? 'right' : 'left')),
  );
}

/** One record, a field to a line, with its values inert and whole. Fields that are `undefined` are left out. */
export function fields(record: Record<string, Cell>): string {
  const shown = Object.entries(record).filter(([, value]) => value !== undefined);
  return layOut(shown.map(([label, value]) => [visibleText(label), visibleText(String(value ?? '-'))]));
}

/** Adds command lines to the end of `--help`. Give each without the leading "countersign". */
export function examples(command: Command, ...lines: string[]): Command {
  return command.addHelpText('after', `\nExamples:\n${lines.map((line) => `  countersign ${line}`).join('\n')}`);
}

/** A command to suggest, as this person would have to type it: in a clone, the program is not on the PATH. */
export function commandLine(words: string): string {
  return `${process.env.npm_command ? 'npx ' : ''}countersign ${words}`;
}

export function shownOnce(what: string, secret: string): string {
  return `${what}, shown only this once:\n\n  ${secret}`;
}

/** To the minute, on the account's clock. */
export function localTime(instant: string, timeZone: string): string {
  return new Date(instant).toLocaleString('sv-SE', { timeZone, dateStyle: 'short', timeStyle: 'short' });
}

export function yesOrNo(fact: boolean): string {
  return fact ? 'yes' : 'no';
}
