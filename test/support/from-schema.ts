import fc from 'fast-check';

const awkwardText = fc.constantFrom(
  '',
  ' ',
  '\0',
  '\ud800',
  "'; --",
  '%',
  '?',
  '\\',
  '__proto__',
  '<b>',
  '=1+1',
  '..',
  '𝒳'.repeat(100),
  'x'.repeat(3000),
);
const awkwardNumber = fc.constantFrom(-1, 0, 0.5, 2 ** 31, Number.MAX_SAFE_INTEGER, 2 ** 53, 1e308);
const awkwardTime = fc.constantFrom(
  '2030-01-01',
  '2030-02-30',
  '0000-01-01',
  '9999-12-31',
  '2030-01-01T00:00:00Z',
  '9999-12-31T23:59:59-23:59',
);

/** Values that nearly always fit a JSON Schema, so that they get past validation; `known` gives real values by field name. */
export function fromSchema(schema, known: (name: string) => unknown[], name = '') {
  const fitting = fittingValue(schema, known, name);
  const real = known(name);
  const usual = real.length > 0 ? fc.oneof({ weight: 6, arbitrary: fc.constantFrom(...real) }, fitting) : fitting;
  return fc.oneof({ weight: 30, arbitrary: usual }, awkwardText, awkwardNumber, fc.jsonValue({ maxDepth: 2 }));
}

function fittingValue(schema, known, name) {
  if ('const' in schema) return fc.constant(schema.const);
  if (schema.enum) return fc.constantFrom(...schema.enum);
  const alternatives =
    schema.anyOf ?? schema.oneOf ?? (Array.isArray(schema.type) && schema.type.map((type) => ({ ...schema, type })));
  if (alternatives) return fc.oneof(...alternatives.map((other) => fittingValue(other, known, name)));
  switch (schema.type) {
    case 'object': {
      if (!schema.properties)
        return fc.dictionary(fc.oneof(fc.string(), awkwardText), fc.jsonValue({ maxDepth: 2 }), { maxKeys: 2 });
      const fields = Object.entries(schema.properties).map(([field, part]) => [field, fromSchema(part, known, field)]);
      const whole = fc.record(Object.fromEntries(fields), { requiredKeys: schema.required ?? [] });
      const requiredOnly = fc.record(Object.fromEntries(fields.filter(([field]) => schema.required?.includes(field))));
      return fc.oneof(whole, requiredOnly);
    }
    case 'array':
      return fc.array(fromSchema(schema.items ?? {}, known, name), { minLength: schema.minItems ?? 0, maxLength: 3 });
    case 'integer':
    case 'number':
      return fc.oneof({ weight: 5, arbitrary: fc.integer({ min: 0, max: 50 }) }, awkwardNumber);
    case 'boolean':
      return fc.boolean();
    case 'null':
      return fc.constant(null);
    default:
      return /^(from|to|.*At)$/.test(name)
        ? awkwardTime
        : fc.oneof(fc.string({ unit: 'grapheme', minLength: 1 }), fc.string(), awkwardText);
  }
}
