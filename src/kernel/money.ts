import { digitsOf } from './currencies.ts';

/** 1618 USD is "16.18". Built from digits, because dividing by 100 is not exact. */
export function toDecimal(amountMinor: number, currency: string): `${number}` {
  const digits = digitsOf(currency);
  const padded = String(Math.abs(amountMinor)).padStart(digits + 1, '0');
  const decimal = digits === 0 ? padded : `${padded.slice(0, -digits)}.${padded.slice(-digits)}`;
  return `${amountMinor < 0 ? '-' : ''}${decimal}` as `${number}`;
}

const formats = new Map<string, Intl.NumberFormat>();

/** 161800 USD is "$1,618.00". */
export function formatMoney(amountMinor: number, currency: string): string {
  let format = formats.get(currency);
  if (!format) {
    const digits = digitsOf(currency);
    format = new Intl.NumberFormat('en-US', {
      style: 'currency',
      currency,
      minimumFractionDigits: digits,
      maximumFractionDigits: digits,
    });
    formats.set(currency, format);
  }
  return format.format(toDecimal(amountMinor, currency));
}
