export type ColumnType = 'text' | 'integer' | 'boolean' | 'json';
type Column<Row> = keyof Row & string;

interface TableSpec<Row> {
  name: string;
  primaryKey: Column<Row>[];
  columns: Record<Column<Row>, ColumnType>;
  /** The only columns that a later `put` changes. With none, rows are written once. */
  mutable?: Column<Row>[];
  /** True where rows are large and often changed, so that a change should send only the columns that differ. */
  amendable?: boolean;
  /** Which rows SQLite's writer may keep between batches. A `put` must hold the row exactly as it will be stored. */
  remembered?: true | ((row: Row) => boolean);
  /** True where a change needs no audit event, as for a mail's delivery state. */
  housekeeping?: boolean;
}

interface LookupSpec<Row> {
  /** Text columns that never change, which the key gives in order. An index must start with them. */
  by: Column<Row>[];
  where?: { [Name in Column<Row>]?: Row[Name] & string };
  /** Keeps only the row with the greatest value in this column. */
  latest?: Column<Row>;
  /** The key has one more part, which `latest` must not pass. It may miss the batch's own writes. */
  upTo?: boolean;
  /** Loads only these columns, for a list that is counted rather than read. */
  only?: Column<Row>[];
}

// Typed by each table's own row; the writer handles them all alike.
// biome-ignore lint/suspicious/noExplicitAny: a row of any table
export type AnyRow = any;

const partSeparator = '\0';

function joinParts<Row>(row: Row, columns: Column<Row>[]): string {
  let key = String(row[columns[0] as Column<Row>]);
  for (let part = 1; part < columns.length; part++) key += partSeparator + row[columns[part] as Column<Row>];
  return key;
}

let lookupCount = 0;

/** One way to find a table's rows. Any number of keys, across any number of lookups, load in one statement. */
export class Lookup<Row> {
  readonly id: number = lookupCount++;
  /** Its key is the primary key, so a row that has just been put is the whole answer. */
  readonly isByIdentity: boolean;
  private readonly conditions: [string, unknown][];

  constructor(
    readonly table: Table<Row>,
    readonly spec: LookupSpec<Row>,
  ) {
    this.conditions = Object.entries(spec.where ?? {});
    this.isByIdentity = !spec.where && String(spec.by) === String(table.spec.primaryKey);
  }

  /** `books.one(agentById.of(id))`. */
  of(...parts: string[]): Want<Row> {
    return { lookup: this, parts, key: parts.length === 1 ? (parts[0] as string) : parts.join(partSeparator) };
  }

  keyOf(row: Row): string {
    return joinParts(row, this.spec.by);
  }

  admits(row: Row): boolean {
    return this.conditions.every(([name, value]) => row[name as Column<Row>] === value);
  }
}

export interface Want<Row = AnyRow> {
  lookup: Lookup<Row>;
  parts: string[];
  key: string;
}

/** Says how a row type is stored. Both databases' SQL for loading and flushing it is made from this. */
export class Table<Row> {
  readonly name: string;
  readonly lookups: Lookup<Row>[] = [];

  constructor(readonly spec: TableSpec<Row>) {
    this.name = spec.name;
  }

  lookup(spec: LookupSpec<Row>): Lookup<Row> {
    const lookup = new Lookup(this, spec);
    if (!spec.upTo) this.lookups.push(lookup);
    return lookup;
  }

  identityOf(row: Row): string {
    return joinParts(row, this.spec.primaryKey);
  }
}

export function snakeCase(name: string): string {
  return name.replace(/[A-Z]/g, (capital) => `_${capital.toLowerCase()}`);
}
