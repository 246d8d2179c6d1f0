// Checks against public data that the repository does not hold:
//   npm run test:shared -- FOLDER         with data/ and vectors/ in it
//   npm run test:shared -- INVOICES.csv   the retail replay alone
// Set TEST_DATABASE_URL to run on PostgreSQL.
import { existsSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { checkCurrencies } from './currencies.ts';
import { checkRetailDay } from './retail-day.ts';
import { checkVectors } from './vectors.ts';

const path = process.argv[2] && resolve(process.env.INIT_CWD ?? '.', process.argv[2]);
if (!path || !existsSync(path)) {
  console.error('Give the folder that holds data/ and vectors/, or the path of online-retail-2010-12-01.csv.');
  process.exit(2);
}

const checks = statSync(path).isDirectory()
  ? {
      'A day of invoices': () => checkRetailDay(join(path, 'data', 'online-retail-2010-12-01.csv')),
      'Currency digits': () => checkCurrencies(join(path, 'data', 'iso-4217.csv')),
      'Published vectors': () => checkVectors(path),
    }
  : { 'A day of invoices': () => checkRetailDay(path) };

for (const [name, check] of Object.entries(checks)) {
  try {
    await check();
    console.log(`ok      ${name}`);
  } catch (error) {
    console.error(`FAILED  ${name}\n`, error);
    process.exitCode = 1;
  }
}
