import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { currencyDigits } from '../../src/kernel/currencies.ts';

/** We hold exactly the currencies that are in use and have a minor unit, which leaves out gold and the like. */
export function checkCurrencies(isoFile: string) {
  const inUse = parse<any>(readFileSync(isoFile), { columns: true, bom: true }).filter(
    (row) => row.AlphabeticCode && !row.WithdrawalDate && /^\d$/.test(row.MinorUnit),
  );
  assert.deepEqual(currencyDigits, new Map(inUse.map((row) => [row.AlphabeticCode, Number(row.MinorUnit)])));
  console.log(`        ${currencyDigits.size} currencies agree with ISO 4217`);
}
