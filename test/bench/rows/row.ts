import type { Options } from '../options.ts';
import type { Table } from '../report/table.ts';

/** Starts what it needs, yields each table as soon as it is measured, and stops what it started. */
export type Row = (options: Options) => AsyncGenerator<Table>;
