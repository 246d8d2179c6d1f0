import assert from 'node:assert/strict';
import { stringify } from 'csv-stringify/sync';
import type { CatalogItem } from '../../../src/schemas/catalog.ts';
import { sendOnce } from '../load/connection.ts';
import { timePages } from '../load/pages.ts';
import { elapsedMs } from '../load/timing.ts';
import type { Options } from '../options.ts';
import { priceList } from '../product/price-list.ts';
import { type Service, startService } from '../product/service.ts';
import { exact } from '../report/figures.ts';
import { durationsTable, listsTable } from '../report/result-tables.ts';
import type { Table } from '../report/table.ts';
import type { Row } from './row.ts';

export const catalogRow: Row = async function* (options) {
  const items = priceList(options.catalogRows);
  yield await timeImports(items, options);
  yield await timeSearches(items, options);
};

async function timeImports(items: CatalogItem[], { rounds }: Options): Promise<Table> {
  const [original, dearer] = [toCsv(items, 0), toCsv(items, 1)];
  const addingMs: number[] = [];
  const changingMs: number[] = [];
  for (let round = 0; round < rounds; round++) {
    await using service = await startService();
    addingMs.push(await elapsedMs(async () => assert.equal((await upload(service, original)).added, items.length)));
    changingMs.push(await elapsedMs(async () => assert.equal((await upload(service, dearer)).changed, items.length)));
  }
  return durationsTable(
    `Importing a CSV price list of ${exact(items.length)} rows`,
    new Map([
      ['Every item new', addingMs],
      ['Every price changed', changingMs],
    ]),
  );
}

async function timeSearches(items: CatalogItem[], { rounds }: Options): Promise<Table> {
  await using service = await startService();
  await upload(service, toCsv(items, 0));
  const search = (q: string) => `/v1/catalog?${new URLSearchParams({ q })}`;
  const paths = {
    'No words': '/v1/catalog',
    'A common word': search('lantern'),
    'Three words': search('ivory glass lantern'),
    'One SKU': search((items.at(-1) as CatalogItem).sku),
    'A word that is absent': search('harpsichord'),
  };
  const pages = await timePages(service.url, { authorization: `Bearer ${service.account.agentKey}` }, paths, rounds);
  return listsTable(`Searching ${exact(items.length)} items`, pages);
}

function toCsv(items: CatalogItem[], riseMinor: number): string {
  const rows = items.map(({ sku, name, unitPriceMinor }) => [
    sku,
    name,
    ((unitPriceMinor + riseMinor) / 100).toFixed(2),
  ]);
  return stringify([['SKU', 'Name', 'Price'], ...rows]);
}

async function upload({ url, account }: Service, csv: string): Promise<{ added: number; changed: number }> {
  return (await sendOnce(url, { method: 'PUT', path: '/v1/catalog', key: account.adminKey, csv, expect: 200 })).json();
}
