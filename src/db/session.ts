import type { Knex } from 'knex';
import { Unavailable } from '../kernel/refusal.ts';
import type { Engine, Write } from './engine.ts';
import { loadStatement, rowAsJson, writeParameter } from './statements.ts';
import type { AnyRow, Lookup, Table, Want } from './table.ts';

export type KeysByLookup = [Lookup<AnyRow>, string[][]][];

export type Refine = (query: Knex.QueryBuilder) => Knex.QueryBuilder;

/** What `Database` and `Session` both offer, so that a store function can run in a snapshot or outside one. */
export interface Reader {
  /** Builds queries, with column names in camelCase. Run them with `query`. */
  sql: Knex;
  query<Result = AnyRow[]>(query: Knex.QueryBuilder | Knex.Raw): Promise<Result>;
  rows<Row>(table: Table<Row>, refine?: Refine): Promise<Row[]>;
  one<Row>(want: Want<Row>): Promise<Row | undefined>;
}

export async function orUnavailable<Result>(engine: Engine, work: PromiseLike<Result>): Promise<Result> {
  try {
    return await work;
  } catch (error) {
    throw engine.isOurFault(error) ? error : new Unavailable('The database is not available.', { cause: error });
  }
}

// A search of a long history may have to wait for the disk.
const coldQueryMs = 25_000;

const loadStatements = new Map<string, string>();

/** One connection. Await each call before the next: statements in a transaction must never overlap. */
export class Session implements Reader {
  constructor(
    private readonly engine: Engine,
    readonly sql: Knex,
    private readonly connection: unknown,
  ) {}

  query<Result = AnyRow[]>(query: Knex.QueryBuilder | Knex.Raw): Promise<Result> {
    const answer = query.connection(this.connection) as PromiseLike<Result>;
    return orUnavailable(this.engine, this.engine.unlessSilent(answer, coldQueryMs));
  }

  async rows<Row>(table: Table<Row>, refine: Refine = (query) => query): Promise<Row[]> {
    const json = this.sql.raw(`cast(${rowAsJson(this.engine.dialect, table)} as text) as json`);
    const found = await this.query<{ json: string }[]>(refine(this.sql(table.name).select(json)));
    return found.map((row) => JSON.parse(row.json));
  }

  async one<Row>(want: Want<Row>): Promise<Row | undefined> {
    const [lists] = await this.load([[want.lookup, [want.parts]]]);
    return lists?.[0]?.[0];
  }

  /** The row as it was last seen, if that is known without asking. It may be out of date. */
  guess<Row>(_want: Want<Row>): Row | undefined {
    return undefined;
  }

  /** For each lookup, for each of its keys, the rows. */
  async load(keysByLookup: KeysByLookup): Promise<AnyRow[][][]> {
    const asked = keysByLookup.filter(([, keys]) => keys.length > 0);
    if (asked.length === 0) return keysByLookup.map(() => []);
    const [columns = {}] = await this.run(
      this.statementToLoad(asked.map(([lookup]) => lookup)),
      asked.map(([, keys]) => JSON.stringify(keys)),
    );
    let column = 0;
    return keysByLookup.map(([, keys]) => {
      if (keys.length === 0) return [];
      const lists: AnyRow[][] = keys.map(() => []);
      for (const [position, rows] of JSON.parse(columns[`c${column++}`] as string)) lists[position] = rows;
      return lists;
    });
  }

  /** For fixed SQL only: each text is prepared and kept. */
  run(sql: string, parameters?: unknown[]): Promise<Record<string, unknown>[]> {
    return orUnavailable(this.engine, this.engine.run(this.connection, sql, parameters));
  }

  lockAccounts(accountIds: string[]): Promise<void> {
    return orUnavailable(this.engine, this.engine.lockAccounts(this.connection, accountIds));
  }

  async flush(writes: Write[]): Promise<void> {
    const parameters = writes.map((write) => writeParameter(this.engine.dialect, write));
    await this.run(await orUnavailable(this.engine, this.engine.flushStatement(this.connection, writes)), parameters);
  }

  announce(topics: string[]): Promise<void> {
    return orUnavailable(this.engine, this.engine.announce(this.connection, topics));
  }

  private statementToLoad(lookups: Lookup<AnyRow>[]): string {
    const shape = `${this.engine.name} ${lookups.map((lookup) => lookup.id)}`;
    let statement = loadStatements.get(shape);
    if (!statement) {
      statement = loadStatement(this.engine.dialect, lookups);
      loadStatements.set(shape, statement);
    }
    return statement;
  }
}
