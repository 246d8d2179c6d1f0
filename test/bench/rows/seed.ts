import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { ensureHistory } from '../history/history.ts';
import { exact, megabytes } from '../report/figures.ts';
import type { Row } from './row.ts';

export const seedRow: Row = async function* (options) {
  const rows: string[][] = [];
  for (const size of options.history) {
    const database = await stat(join(await ensureHistory(options, size), 'countersign.db'));
    rows.push([`${exact(size)} orders and as many decision records`, megabytes(database.size)]);
  }
  yield { title: 'Size on disk', columns: ['', 'Database MB'], rows };
};
