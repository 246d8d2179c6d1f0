import type { Result } from '../load/compare.ts';
import type { PageTimes } from '../load/pages.ts';
import { median } from '../load/statistics.ts';
import { exact, figure, ratio } from './figures.ts';
import type { Table } from './table.ts';

/** The last column holds the first result's rate as a multiple of each row's. */
export function comparisonTable(title: string, results: Result[]): Table {
  const [first] = results;
  if (!first) throw new Error('Nothing was measured.');
  const compared = results.length > 1;
  return {
    title,
    columns: [
      '',
      'Per second',
      'Range of rounds',
      'Median ms',
      'p99 ms',
      ...(compared ? [`${first.name} ÷ this`] : []),
    ],
    rows: results.map((result) => [
      result.name,
      figure(result.perSecond),
      `${figure(result.slowestPerSecond)} to ${figure(result.fastestPerSecond)}`,
      figure(result.medianMs),
      figure(result.p99Ms),
      ...(compared ? [ratio(first.perSecond / result.perSecond)] : []),
    ]),
  };
}

export function durationsTable(title: string, durationsMs: Map<string, number[]>): Table {
  return {
    title,
    columns: ['', 'Median ms', 'Slowest ms'],
    rows: [...durationsMs].map(([name, times]) => [name, figure(median(times)), figure(Math.max(...times))]),
  };
}

const pageColumns = ['First ms', 'Median ms', 'Slowest later ms'];

function pageCells({ firstMs, laterMs }: PageTimes): string[] {
  return [firstMs, median(laterMs), Math.max(...laterMs)].map(figure);
}

export function pagesTable(title: string, pages: PageTimes[]): Table {
  return { title, columns: ['', ...pageColumns], rows: pages.map((page) => [page.name, ...pageCells(page)]) };
}

/** For the API's lists. The count shows whether a quick answer was quick because it was empty. */
export function listsTable(title: string, pages: PageTimes[]): Table {
  return {
    title,
    columns: ['', 'Rows returned', ...pageColumns],
    rows: pages.map((page) => [page.name, exact(page.reply.json().data.length), ...pageCells(page)]),
  };
}
