import { invalidField, Refusal } from '../../kernel/refusal.ts';
import type { ImportOptions } from '../../schemas/catalog.ts';
import { readRows } from './csv-rows.ts';
import { type Columns, type HeadingRow, readHeadings } from './headings.ts';

/** Where the table is in a file. */
export interface Layout {
  delimiter: string;
  headingRow: number;
  headings: string[];
  columns: Columns;
}

type Candidate = Omit<Layout, 'columns'> & HeadingRow;

const delimiters = [',', ';', '\t', '|'];
const rowsSearched = 50;
const widestRow = 2000;

function filledCells({ headings }: Candidate): number {
  return headings.filter((cell) => cell.trim() !== '').length;
}

function isLikelier(next: Candidate, best: Candidate): boolean {
  if (next.likeness !== best.likeness) return next.likeness > best.likeness;
  return next.likeness < 2 && filledCells(best) < 3 && filledCells(next) > filledCells(best);
}

/**
 * The delimiter is the one that gives a row of headings. Whatever stands above that row, such as a title or Excel's
 * `sep=;`, is passed over.
 */
export async function findLayout(
  file: { bytes: Buffer; encoding: string },
  options: ImportOptions,
  currency: string,
): Promise<Layout | Refusal> {
  let best: Candidate | undefined;
  let unreadable: Refusal | undefined;
  for (const delimiter of delimiters) {
    const refusal = await readRows({ ...file, delimiter, width: 1 }, (cells, headingRow) => {
      const next = {
        delimiter,
        headingRow,
        headings: cells,
        ...readHeadings(cells.slice(0, widestRow), options, currency),
      };
      if (!best || isLikelier(next, best)) best = next;
      return best.likeness < 3 && headingRow < rowsSearched;
    });
    unreadable ??= refusal;
    if (best?.likeness === 3) break;
  }
  if (!best) return unreadable ?? invalidField('', 'The file is empty.');
  if (!(best.columns instanceof Refusal)) return { ...best, columns: best.columns };
  if (unreadable && best.likeness === 0) return unreadable;
  return filledCells(best) >= 2
    ? best.columns
    : invalidField('', 'No row of headings was found. Start the table with one, such as: SKU,Name,Price');
}
