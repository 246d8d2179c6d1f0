import type { Dialect, Write } from './engine.ts';
import { type AnyRow, type ColumnType, type Lookup, snakeCase, type Table } from './table.ts';

// Rows cross to and from the database as JSON. That needs one parameter for any number of rows, and gives the same
// numbers, booleans and objects from both drivers.

function quoted(name: string): string {
  return `"${snakeCase(name)}"`;
}

function typed(table: Table<AnyRow>, names = Object.keys(table.spec.columns)): [string, ColumnType][] {
  return names.map((name) => [name, table.spec.columns[name] as ColumnType]);
}

export function rowAsJson(dialect: Dialect, table: Table<AnyRow>, only?: string[]): string {
  const members = typed(table, only).map(
    ([name, type]) => `'${name}', ${dialect.toJson(`${table.name}.${quoted(name)}`, type)}`,
  );
  return `${dialect.jsonObject}(${members.join(', ')})`;
}

/**
 * The rows for the key `k`, as JSON with commas between, or null if there are none. A subquery for each key makes both
 * planners seek, whatever their statistics.
 */
function rowsForKey(dialect: Dialect, { table, spec, isByIdentity }: Lookup<AnyRow>): string {
  const conditions = [
    ...spec.by.map((name, part) => `${quoted(name)} = k.value->>${part}`),
    ...Object.entries(spec.where ?? {}).map(([name, value]) => `${quoted(name)} = '${value}'`),
    ...(spec.latest && spec.upTo ? [`${quoted(spec.latest)} <= k.value->>${spec.by.length}`] : []),
  ];
  const row = rowAsJson(dialect, table, spec.only);
  const source = `from ${table.name} where ${conditions.join(' and ') || 'true'}`;
  const one = `select cast(${row} as text) ${source}`;
  if (spec.latest) return `${one} order by ${quoted(spec.latest)} desc limit 1`;
  return isByIdentity ? one : `select string_agg(cast(${row} as text), ',') ${source}`;
}

/**
 * Takes a JSON array of keys for each lookup, and gives a column for each: a JSON array of `[position, rows]` for the
 * keys that have rows. Sorting them instead makes a load on SQLite a fifth slower.
 */
export function loadStatement(dialect: Dialect, lookups: Lookup<AnyRow>[]): string {
  const columns = lookups.map((lookup, position) => {
    const found = `string_agg('[' || (${dialect.elementPosition}) || ',[' || (${rowsForKey(dialect, lookup)}) || ']]', ',')`;
    return `(select '[' || coalesce(${found}, '') || ']' from ${dialect.elements(dialect.parameter(position))}) as c${position}`;
  });
  return `select ${columns.join(', ')}`;
}

function columnsSent({ table, verb, columns = [] }: Write): string[] {
  return verb === 'put' ? Object.keys(table.spec.columns) : [...table.spec.primaryKey, ...columns];
}

export function writeStatement(dialect: Dialect, write: Write, parameter: string): string {
  const { name: table, primaryKey, mutable = [] } = write.table.spec;
  const names = columnsSent(write);
  const sent = dialect.selectRows(parameter, typed(write.table, names));
  const key = primaryKey.map(quoted).join(', ');
  if (write.verb === 'remove') return `delete from ${table} where (${key}) in (${sent})`;
  if (write.verb === 'amend') {
    const changes = (write.columns ?? []).map((name) => `${quoted(name)} = sent."${name}"`);
    const matches = primaryKey.map((name) => `${table}.${quoted(name)} = sent."${name}"`);
    return `update ${table} set ${changes.join(', ')} from (${sent}) as sent where ${matches.join(' and ')}`;
  }
  const insert = `insert into ${table} (${names.map(quoted).join(', ')}) ${sent}`;
  if (mutable.length === 0) return insert;
  const changes = mutable.map((name) => `${quoted(name)} = excluded.${quoted(name)}`).join(', ');
  // SQLite needs the "where" to tell an upsert's "on" from a join's.
  return `${insert} where true on conflict (${key}) do update set ${changes}`;
}

export function writeParameter(dialect: Dialect, write: Write): string {
  return dialect.encodeRows(write.rows, columnsSent(write));
}

export function shapeOf(writes: Write[]): string {
  return writes.map(({ verb, table, columns = [] }) => [verb, table.name, ...columns].join('_')).join('_');
}

/** The size of a statement's parameters, or of a row's values. */
export function textLength(values: unknown[]): number {
  return values.reduce<number>((sum, value) => sum + (typeof value === 'string' ? value.length : 0), 0);
}
