import { digitsOf } from './currencies.ts';
import { symbolsAtEitherEnd } from './currency-symbols.ts';
import { toDecimal } from './money.ts';
import { invalidField, type Refusal } from './refusal.ts';
import { shorten, visibleText } from './visible-text.ts';

export type DecimalMark = '.' | ',';

interface Reading {
  mark: DecimalMark;
  whole: string;
  fraction: string;
}

const longestAmount = 64;
const marks: DecimalMark[] = ['.', ','];
// In threes, or in the Indian way: 12,34,567.
const groupedDigits = /^(?:\d*|[1-9]\d{0,2}([.,'’ ])(?:\d{3}\1)*\d{3}|[1-9]\d?,(?:\d{2},)+\d{3})$/;

function bareNumber(text: string, currency: string): string {
  if (/^[\d.,]*$/.test(text)) return text;
  const spaced = text
    .replace(/[\u200e\u200f]/g, '')
    .replace(/[！-～]/g, (fullWidth) => fullWidth.normalize('NFKC'))
    .replace(/\s+/g, ' ');
  // "12,-" and "12.–" are whole amounts in much of Europe.
  return spaced
    .trim()
    .replace(symbolsAtEitherEnd(currency), '')
    .replace(/(?<=\d[.,])[-–—]{1,2}$/, '');
}

/** The text as a number under each decimal mark that makes it one. */
function readingsOf(text: string, currency: string): Reading[] {
  const number = text.length > longestAmount ? '' : bareNumber(text, currency);
  if (!/\d/.test(number)) return [];
  return marks.flatMap((mark) => {
    const [whole = '', fraction = '', ...rest] = number.split(mark);
    const isNumber = rest.length === 0 && groupedDigits.test(whole) && /^\d*$/.test(fraction);
    return isNumber ? [{ mark, whole: whole.replace(/\D/g, ''), fraction }] : [];
  });
}

function minorUnits({ whole, fraction }: Reading, digits: number): number {
  return Number(whole + fraction.slice(0, digits).padEnd(digits, '0'));
}

/** Every amount that a person could mean by this text, with or without symbol and grouping, by either decimal mark. */
export function amountReadings(text: string, currency: string): number[] {
  const digits = digitsOf(currency);
  const fitting = readingsOf(text, currency).filter(({ fraction }) => fraction.length <= digits);
  return [...new Set(fitting.map((reading) => minorUnits(reading, digits)))].filter(Number.isSafeInteger);
}

/** The decimal mark that this amount proves its writer to use: "," for 2,40 and 1.234.567, but none for 1,234 or 5. */
export function provenDecimalMark(text: string, currency: string): DecimalMark | undefined {
  const readings = readingsOf(text, currency);
  return readings.length === 1 ? readings[0]?.mark : undefined;
}

function whyUnreadable(text: string, currency: string): string {
  if (/\dE[+-]\d/i.test(text)) return 'is in scientific notation, which may have been rounded. Write it out.';
  if (/^\D*[-−(]\D*\d|\d[^.,]?[-−]\s*$/.test(text.slice(0, longestAmount))) return 'must not be negative.';
  return `is not an amount in ${currency}. Write it like ${toDecimal(123_450, currency)}.`;
}

export interface AmountOptions {
  /** The writer's decimal mark, where it is known. It settles 1,234 and 1.234. */
  decimalMark?: DecimalMark;
  /** The field to name in a refusal. */
  path?: string;
}

/** Minor units from an amount as a person writes it. Text that could mean two amounts is refused, never guessed at. */
export function parseAmount(text: string, currency: string, options: AmountOptions = {}): number | Refusal {
  const { decimalMark, path = '' } = options;
  const digits = digitsOf(currency);
  const refuse = (why: string): Refusal => invalidField(path, `"${visibleText(shorten(text.trim(), 40))}" ${why}`);
  if (text.trim() === '') return invalidField(path, 'Give an amount.');

  const readings = readingsOf(text, currency);
  const [first, second] = readings;
  if (!first) return refuse(whyUnreadable(text, currency));
  const reading = decimalMark ? readings.find(({ mark }) => mark === decimalMark) : first;
  if (!reading) return refuse(`does not fit the decimal mark "${decimalMark}".`);

  // 1,618 yen and 1.618 dinars are those currencies' ordinary forms, and the ones that `formatMoney` prints.
  const isOrdinary = (digits === 0 || digits === 3) && first.fraction.length === digits;
  if (!decimalMark && second && second.whole !== first.whole && !isOrdinary) {
    const [grouped, decimal] = first.fraction ? [second, first] : [first, second];
    const choices = `${grouped.whole} or ${Number(`${decimal.whole}.${decimal.fraction}`)}`;
    return refuse(`is ambiguous: it could be ${choices}. Write it without grouping.`);
  }
  if (/[1-9]/.test(reading.fraction.slice(digits))) {
    return refuse(`has too many decimals: ${currency} has ${digits || 'none'}.`);
  }
  const amountMinor = minorUnits(reading, digits);
  return Number.isSafeInteger(amountMinor) ? amountMinor : refuse('is too large.');
}
