import type { Knex } from 'knex';
import type { RowMemory } from './row-memory.ts';
import type { Signals } from './signals.ts';
import type { AnyRow, ColumnType, Table } from './table.ts';

/** Rows to put into one table, to change in it, or to remove from it. */
export interface Write {
  table: Table<AnyRow>;
  verb: 'put' | 'amend' | 'remove';
  rows: AnyRow[];
  /** The columns to amend. */
  columns?: string[];
}

/** The pieces of SQL in which the two databases differ. */
export interface Dialect {
  parameter(position: number): string;
  jsonObject: string;
  /** A column as a JSON member's value. */
  toJson(column: string, type: ColumnType): string;
  /** A `from` item named `k`, with a `value` for each element of a JSON array. */
  elements(parameter: string): string;
  /** Where `k` is in that array, from 0. */
  elementPosition: string;
  /** These columns of the rows, as the JSON that `selectRows` reads. */
  encodeRows(rows: AnyRow[], names: string[]): string;
  /** Selects these columns, under the same names. */
  selectRows(parameter: string, columns: [name: string, type: ColumnType][]): string;
}

/** All that `Database` needs from SQLite or PostgreSQL. `Connection` is the driver's own, from a knex pool. */
export interface Engine<Connection = unknown> {
  name: 'sqlite' | 'postgres';
  dialect: Dialect;
  readers: Knex;
  writers: Knex;
  /** Only where there is one writing connection, which can tell when another has committed. */
  memory?: RowMemory;
  begin: string;
  beginSnapshot: string;
  /** Runs a statement that is prepared once for each connection. */
  run(connection: Connection, sql: string, parameters?: unknown[]): Promise<Record<string, unknown>[]>;
  /** Makes a query that knex has built fail, as `run` does, if no answer comes in a few seconds and `extraMs`. */
  unlessSilent<Result>(answer: PromiseLike<Result>, extraMs?: number): PromiseLike<Result>;
  lockAccounts(connection: Connection, accountIds: string[]): Promise<void>;
  lockSchema(transaction: Knex.Transaction): Promise<void>;
  /** One statement for all of these, with a parameter for each. */
  flushStatement(connection: Connection, writes: Write[]): Promise<string>;
  /** Tells other processes about these topics when the transaction commits. */
  announce(connection: Connection, topics: string[]): Promise<void>;
  /** Passes other processes' news to `signals` until the returned function is called. */
  listen(signals: Signals): Promise<() => Promise<void>>;
  /** True for a wrong statement or a broken constraint; false when the database is away, busy or full. */
  isOurFault(error: unknown): boolean;
}

export const commonKnexConfig: Knex.Config = {
  // Otherwise knex copies bound values into error messages, and from there into logs.
  compileSqlOnError: false,
  useNullAsDefault: true,
  // Failures reach the caller as errors; knex would also print them, outside the structured log.
  log: { warn() {}, error() {} },
};
