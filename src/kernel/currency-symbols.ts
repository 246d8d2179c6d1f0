// What people write at home, where it differs from the symbols that Intl gives in English.
const homeSymbols: Record<string, string[]> = {
  AUD: ['AU$'],
  CAD: ['C$'],
  CHF: ['Fr', 'SFr'],
  CNY: ['元', 'RMB'],
  EUR: ['euro'],
  INR: ['Rs'],
  JPY: ['円', 'JP¥'],
  KES: ['KSh'],
  KRW: ['원'],
  PEN: ['S/'],
  PLN: ['zl'],
  RSD: ['дин', 'din'],
  RUB: ['руб', 'р'],
  SGD: ['S$'],
  TRY: ['TL'],
  UAH: ['грн'],
  USD: ['US$'],
  VND: ['đ'],
  XAF: ['F CFA'],
  XOF: ['FCFA', 'CFA'],
};

function intlSymbol(currency: string, currencyDisplay: 'symbol' | 'narrowSymbol'): string {
  const parts = new Intl.NumberFormat('en-US', { style: 'currency', currency, currencyDisplay }).formatToParts(1);
  return parts.find(({ type }) => type === 'currency')?.value ?? currency;
}

const patterns = new Map<string, RegExp>();

/** Matches this currency's code or symbols at either end of an amount, and no other currency's. */
export function symbolsAtEitherEnd(currency: string): RegExp {
  let pattern = patterns.get(currency);
  if (!pattern) {
    const written = [currency, intlSymbol(currency, 'symbol'), intlSymbol(currency, 'narrowSymbol')];
    const symbol = [...written, ...(homeSymbols[currency] ?? [])]
      .map((text) => text.replace(/\.$/, '').replace(/\s/g, ' '))
      .sort((a, b) => b.length - a.length)
      // An abbreviation may end in a full stop, but in "$.50" the stop belongs to the number.
      .map((text) => text.replace(/[$.]/g, '\\$&').replace('¥', '[¥￥]') + (/\p{L}$/u.test(text) ? '\\.?' : ''))
      .join('|');
    pattern = new RegExp(`^(?:(?:${symbol}) ?){1,2}|(?: ?(?:${symbol})){1,2}$`, 'giu');
    patterns.set(currency, pattern);
  }
  return pattern;
}
