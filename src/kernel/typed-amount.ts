import { digitsOf } from './currencies.ts';

const symbolAtEitherEnd = /^(?:[A-Za-z]{0,3}\p{Sc}|[A-Za-z]{3})\s*|\s*(?:\p{Sc}|[A-Za-z]{3})$/gu;
const groupedDigits = /^(?:\d+|[1-9]\d{0,2}([.,'’ ])(?:\d{2,3}\1)*\d{3})$/;

function readWith(decimalMark: '.' | ',', number: string, digits: number): number | undefined {
  const [whole = '', fraction = '', ...rest] = number.split(decimalMark);
  if (rest.length > 0 || !groupedDigits.test(whole) || !/^\d*$/.test(fraction) || fraction.length > digits) return;
  const amountMinor = Number(whole.replace(/\D/g, '') + fraction.padEnd(digits, '0'));
  return Number.isSafeInteger(amountMinor) ? amountMinor : undefined;
}

/** Every amount that a person could mean by this text, with or without symbol and grouping, by either decimal mark. */
export function amountReadings(text: string, currency: string): number[] {
  const number = text.trim().replace(/\s/g, ' ').replace(symbolAtEitherEnd, '');
  const digits = digitsOf(currency);
  const readings = [readWith('.', number, digits), readWith(',', number, digits)];
  return [...new Set(readings.filter((reading) => reading !== undefined))];
}
