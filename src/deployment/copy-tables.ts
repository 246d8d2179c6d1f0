import type { Dialect } from '../db/engine.ts';
import type { Session } from '../db/session.ts';
import { writeParameter, writeStatement } from '../db/statements.ts';
import { type AnyRow, type ColumnType, Table } from '../db/table.ts';

// A row may hold a megabyte, which is what bounds this.
const rowsPerPage = 200;
const columnTypes: Record<string, ColumnType> = { text: 'text', bigint: 'integer', boolean: 'boolean', json: 'json' };

/** Every table of the SQLite schema, each after those that it refers to. */
async function tableNames(sqlite: Session): Promise<string[]> {
  const references = await sqlite.run(
    `select t.name, r."table" as parent from pragma_table_list t left join pragma_foreign_key_list(t.name) r
     where t.schema = 'main' and t.type = 'table' and t.name not like 'sqlite%' and t.name not like 'knex%'`,
  );
  const ordered = new Set<string>();
  function add(name: string): void {
    for (const { parent } of references.filter((row) => row.name === name)) {
      if (parent && parent !== name) add(parent as string);
    }
    ordered.add(name);
  }
  for (const { name } of references) add(name as string);
  return [...ordered];
}

/** Read from the two schemas themselves, so that no table or column can be forgotten. Generated columns are left out. */
export async function describeTables(sqlite: Session, postgres: Session): Promise<Table<AnyRow>[]> {
  const known = await postgres.run(
    'select table_name, column_name, data_type from information_schema.columns where table_schema = current_schema()',
  );
  const typeOf = new Map(known.map((row) => [`${row.table_name}.${row.column_name}`, columnTypes[`${row.data_type}`]]));
  const tables: Table<AnyRow>[] = [];
  for (const name of await tableNames(sqlite)) {
    const columns: Record<string, ColumnType> = {};
    const primaryKey: string[] = [];
    for (const column of await sqlite.run('select name, pk from pragma_table_info(?) order by pk', [name])) {
      const type = typeOf.get(`${name}.${column.name}`);
      if (!type) throw new Error(`PostgreSQL has no place for ${name}.${column.name}. Nothing was moved.`);
      columns[column.name as string] = type;
      if (column.pk) primaryKey.push(column.name as string);
    }
    tables.push(new Table({ name, primaryKey, columns }));
  }
  return tables;
}

export async function hasRows(session: Session, { name }: Table<AnyRow>): Promise<boolean> {
  return (await session.run(`select 1 from ${name} limit 1`)).length > 0;
}

/** A page at a time, in key order. Yields the number of rows in each. */
export async function* copyRows(
  table: Table<AnyRow>,
  source: Session,
  target: Session,
  targetDialect: Dialect,
): AsyncGenerator<number> {
  const key = table.spec.primaryKey;
  const insert = writeStatement(targetDialect, { table, verb: 'put', rows: [] }, targetDialect.parameter(0));
  let last: AnyRow;
  do {
    const rows = await source.rows(table, (query) => {
      if (last)
        query.whereRaw(`(${key.map(() => '??')}) > (${key.map(() => '?')})`, [
          ...key,
          ...key.map((name) => last[name]),
        ]);
      return query.orderBy(key).limit(rowsPerPage);
    });
    await target.run(insert, [writeParameter(targetDialect, { table, verb: 'put', rows })]);
    yield rows.length;
    last = rows[rowsPerPage - 1];
  } while (last);
}
