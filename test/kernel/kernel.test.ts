import canonicalize from 'canonicalize';
import fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import t from 'tap';
import { canonicalJson } from '../../src/kernel/digest.ts';
import { newId } from '../../src/kernel/ids.ts';
import { localDate, localDay } from '../../src/kernel/local-day.ts';
import { formatMoney, toDecimal } from '../../src/kernel/money.ts';
import { addSeconds } from '../../src/kernel/time.ts';
import { markdownCode, visibleText } from '../../src/kernel/visible-text.ts';

const holds = (t, property) => t.doesNotThrow(() => fc.assert(property, { seed: 1, numRuns: 200 }));

t.test("amounts show ISO 4217's digits, exactly", async (t) => {
  const shown = [
    [255, 'GBP'],
    [100_000, 'HUF'],
    [1500, 'IQD'],
    [1500, 'JPY'],
    [-5, 'USD'],
    [Number.MAX_SAFE_INTEGER, 'USD'],
  ];
  t.strictSame(
    shown.map(([amount, currency]) => formatMoney(amount, currency).replace(/\s/, ' ')),
    ['£2.55', 'HUF 1,000.00', 'IQD 1.500', '¥1,500', '-$0.05', '$90,071,992,547,409.91'],
  );
  const currency = fc.constantFrom('JPY', 'USD', 'KWD', 'CLF');
  holds(
    t,
    fc.property(
      fc.maxSafeInteger(),
      currency,
      (amount, code) => Number(toDecimal(amount, code).replace('.', '')) === amount,
    ),
  );
});

t.test(
  'a local day holds every instant of its date and no other, where midnight is skipped or repeated too',
  async (t) => {
    const zone = fc.constantFrom('UTC', 'America/Havana', 'America/Santiago', 'Asia/Kathmandu', 'Australia/Lord_Howe');
    const instant = fc
      .date({ min: new Date('2027-01-01'), max: new Date('2029-01-01'), noInvalidDate: true })
      .map((date) => date.toISOString());
    const examples = [
      ['2027-03-14T12:00:00.000Z', 'America/Havana'],
      ['2027-11-07T12:00:00.000Z', 'America/Havana'],
    ];
    const isWholeDay = (now, timeZone) => {
      const { start, end } = localDay(now, timeZone);
      const sameDate = [addSeconds(start, -0.001), start, addSeconds(end, -0.001), end].map(
        (at) => localDate(at, timeZone) === localDate(now, timeZone),
      );
      return sameDate.join() === 'false,true,true,false';
    };
    t.ok(examples.every(([now, timeZone]) => isWholeDay(now, timeZone)));
    holds(t, fc.property(instant, zone, isWholeDay));
  },
);

t.test('unseen characters are spelt out, and real writing is left alone', async (t) => {
  t.equal(visibleText('a\nb\u202ec\u200bd\u{e0041}'), 'a\\nb\\u{202e}c\\u{200b}d\\u{e0041}');
  for (const text of ['Café crème', '👩‍🔬 ❤️', 'می‌خواهم', '日本語']) t.equal(visibleText(text), text);
});

t.test('any text is one Markdown code span', async (t) => {
  const markdown = new MarkdownIt({ html: true, linkify: true });
  const text = fc
    .string({ unit: fc.constantFrom('`', ' ', '\n', '*', '<b>', '\\', '[', 'a'), minLength: 1 })
    .filter((s) => s.trim() !== '');
  holds(
    t,
    fc.property(text, (value) => {
      const [span, ...rest] = markdown.parseInline(markdownCode(value), {})[0].children;
      return rest.length === 0 && span.type === 'code_inline' && span.content === visibleText(value);
    }),
  );
});

t.test('our canonical JSON agrees with an outside RFC 8785 library', async (t) => {
  const awkward = JSON.parse(
    '{"10":1,"9":2,"__proto__":{"b":-0,"a":1e-7},"toJSON":"x","\\ud83d\\ude00":0,"\\ufb33":"\\u007f\\u2028"}',
  );
  t.equal(canonicalJson(awkward), canonicalize(awkward));
  holds(
    t,
    fc.property(fc.jsonValue({ stringUnit: 'binary' }), (value) => canonicalJson(value) === canonicalize(value)),
  );
});

t.test('an id holds the time and 96 random bits, which no other id shares', async (t) => {
  const before = Date.now();
  const parts = Array.from({ length: 2000 }, () => /^apr_([0-9a-z]{9})([0-9a-f]{24})$/.exec(newId('apr')));
  const after = Date.now();
  t.ok(parts.map(([, time]) => Number.parseInt(time, 36)).every((time) => before <= time && time <= after));
  t.equal(new Set(parts.map(([, , random]) => random)).size, 2000);
});
