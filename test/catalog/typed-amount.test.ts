import fc from 'fast-check';
import t from 'tap';
import { currencyDigits } from '../../src/kernel/currencies.ts';
import { formatMoney, toDecimal } from '../../src/kernel/money.ts';
import { Refusal } from '../../src/kernel/refusal.ts';
import { amountReadings, parseAmount } from '../../src/kernel/typed-amount.ts';

const seeded = { seed: 4217, numRuns: 1000 };
const currencies = fc.constantFrom(...currencyDigits.keys());
const amounts = fc.oneof(fc.nat(9999), fc.nat(999_999_999), fc.maxSafeNat());

function read(text, currency, options = {}) {
  const result = parseAmount(text, currency, options);
  return result instanceof Refusal ? result.detail : result;
}

t.test('amounts as people write them', async (t) => {
  for (const [text, currency, amountMinor] of [
    ['2.55', 'GBP', 255],
    ['2,4', 'EUR', 240],
    [' 16 ', 'USD', 1600],
    ['$.50', 'USD', 50],
    ['US$ 1,234.50', 'USD', 123_450],
    ['$16.18 usd', 'USD', 1618],
    ['1.234,50 €', 'EUR', 123_450],
    ['1\u202f234,50\u00a0zł', 'PLN', 123_450],
    ['kr. 5,25', 'DKK', 525],
    ['129,- kr', 'NOK', 12_900],
    ["Fr. 1'250.–", 'CHF', 125_000],
    ['R$ 9,90', 'BRL', 990],
    ['Rs. 12,34,567.00', 'INR', 123_456_700],
    ['1.234.567', 'EUR', 123_456_700],
    ['2.5000', 'USD', 250],
    ['１，５００円', 'JPY', 1500],
    ['1500.00', 'JPY', 1500],
    ['1.618', 'KWD', 1618],
    ['1 990 Ft', 'HUF', 199_000],
  ] as const) {
    t.equal(read(text, currency), amountMinor, `${text} in ${currency}`);
  }
});

t.test('what could mean two things, or nothing, is refused with its cause', async (t) => {
  for (const [text, currency, cause] of [
    ['1,234', 'USD', /ambiguous: it could be 1234 or 1.234/],
    ['1.000', 'EUR', /ambiguous: it could be 1000 or 1\./],
    ['1,618', 'KWD', /ambiguous/],
    ['0.125', 'USD', /too many decimals: USD has 2/],
    ['15.5', 'JPY', /too many decimals: JPY has none/],
    ['€5', 'USD', /not an amount in USD/],
    ['5 CAD', 'USD', /not an amount in USD/],
    ['5k', 'USD', /not an amount/],
    ['1,2,3', 'USD', /not an amount/],
    ['12 34', 'USD', /not an amount/],
    ['$', 'USD', /not an amount/],
    ['-5', 'USD', /negative/],
    ['($5.00)', 'USD', /negative/],
    ['5.00-', 'USD', /negative/],
    ['1.2E+3', 'USD', /scientific notation/],
    ['90071992547409.92', 'USD', /too large/],
    ['', 'USD', /Give an amount/],
  ] as const) {
    t.match(read(text, currency), cause, `${text} in ${currency}`);
  }
});

t.test('a known decimal mark settles a doubt, and refuses the other mark', async (t) => {
  t.equal(read('1,234', 'USD', { decimalMark: '.' }), 123_400);
  t.equal(read('1.234', 'KWD', { decimalMark: ',' }), 1_234_000);
  t.match(read('1,234', 'USD', { decimalMark: ',' }), /too many decimals/);
  t.match(read('2,4', 'USD', { decimalMark: '.' }), /does not fit/);
});

t.test('whatever Countersign prints reads back as the same amount', async (t) => {
  fc.assert(
    fc.property(amounts, currencies, (amountMinor, currency) =>
      [formatMoney(amountMinor, currency), toDecimal(amountMinor, currency)].every(
        (text) => read(text, currency) === amountMinor && amountReadings(text, currency).includes(amountMinor),
      ),
    ),
    seeded,
  );
  t.strictSame(amountReadings('1,618', 'KWD').sort(), [1618, 1_618_000]);
  t.strictSame(amountReadings('€16.18', 'USD'), []);
});

t.test('an amount in any locale is read rightly or refused, never misread', async (t) => {
  const formats = ['en-US', 'de-DE', 'fr-FR', 'de-CH', 'en-IN', 'pl-PL', 'nl-NL', 'sv-SE', 'pt-BR'].flatMap((locale) =>
    [{ style: 'currency', currency: 'EUR' }, { maximumFractionDigits: 2 }, { minimumFractionDigits: 3 }].map(
      (options) => new Intl.NumberFormat(locale, options as any),
    ),
  );
  let accepted = 0;
  fc.assert(
    fc.property(
      fc.oneof(
        amounts,
        fc.nat(9999).map((n) => n * 100),
      ),
      fc.constantFrom(...formats),
      (amountMinor, format) => {
        const result = read(format.format(toDecimal(amountMinor, 'EUR')), 'EUR');
        if (result === amountMinor) accepted++;
        return result === amountMinor || /ambiguous/.test(String(result));
      },
    ),
    seeded,
  );
  t.ok(accepted > 700, 'and most are read');
});

t.test('any text gives a safe amount or a refusal', async (t) => {
  const texts = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: fc.constantFrom(..."0019.,' -$€E") }));
  fc.assert(
    fc.property(texts, currencies, (text, currency) => {
      const result = parseAmount(text, currency);
      return result instanceof Refusal || (Number.isSafeInteger(result) && result >= 0);
    }),
    seeded,
  );
  t.match(read('9'.repeat(1_000_000), 'USD'), /^"9+…" is not an amount/);
});
