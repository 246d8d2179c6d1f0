// The sqlite3 package is no longer maintained upstream, so this is the only file that knows it.
import { closeSync, existsSync, openSync } from 'node:fs';
import knex, { type Knex } from 'knex';
import { LRUCache } from 'lru-cache';
import type { Database as Connection, Statement } from 'sqlite3';
import { commonKnexConfig, type Dialect, type Engine, type Write } from './engine.ts';
import { RowMemory, type Version } from './row-memory.ts';
import { shapeOf, writeStatement } from './statements.ts';
import { snakeCase, Table } from './table.ts';

const busyTimeoutMs = 5000;
const outsideChangePollMs = 250;
// Each mix of rows to load has a statement of its own, and a varied load makes very many mixes.
const mostStatements = 256;
const versionQuery = 'pragma data_version';
const applicationId = 0x4353474e;

const dialect: Dialect = {
  parameter: () => '?',
  jsonObject: 'json_object',
  toJson(column, type) {
    if (type === 'boolean') return `json(iif(${column}, 'true', 'false'))`;
    return type === 'json' ? `json(${column})` : column;
  },
  elements: (parameter) => `jsonb_each(${parameter}) as k`,
  elementPosition: 'k.key',
  // SQLite finds a value by its position a third faster than by its name.
  encodeRows: (rows, names) => JSON.stringify(rows.map((row) => names.map((name) => row[name]))),
  selectRows(parameter, columns) {
    const values = columns.map(
      ([name, type], at) =>
        `${type === 'json' ? `nullif(value->'$[${at}]', 'null')` : `value->>'$[${at}]'`} as "${name}"`,
    );
    return `select ${values.join(', ')} from jsonb_each(${parameter})`;
  },
};

interface Prepared {
  statements: LRUCache<string, Statement>;
  flushViews: Set<string>;
}

const prepared = new WeakMap<Connection, Prepared>();

function preparedOn(connection: Connection): Prepared {
  return prepared.get(connection) as Prepared;
}

function exec(connection: Connection, sql: string): Promise<void> {
  return new Promise((resolve, reject) => connection.exec(sql, (error) => (error ? reject(error) : resolve())));
}

function prepare(connection: Connection, sql: string): Promise<Statement> {
  return new Promise((resolve, reject) => {
    const statement = connection.prepare(sql, (error: Error | null) => {
      if (error) return reject(error);
      preparedOn(connection).statements.set(sql, statement);
      resolve(statement);
    });
  });
}

async function run(
  connection: Connection,
  sql: string,
  parameters: unknown[] = [],
): Promise<Record<string, unknown>[]> {
  const statement = preparedOn(connection).statements.get(sql) ?? (await prepare(connection, sql));
  return new Promise((resolve, reject) => {
    statement.all<Record<string, unknown>>(parameters, (error: Error | null, rows: Record<string, unknown>[]) =>
      error ? reject(error) : resolve(rows),
    );
  });
}

// Each statement is a trip to a worker thread. A temporary view's trigger writes every table in one.
async function flushStatement(connection: Connection, writes: Write[]): Promise<string> {
  const view = `flush_${shapeOf(writes)}`;
  const { flushViews } = preparedOn(connection);
  if (!flushViews.has(view)) {
    await exec(
      connection,
      `create temp view ${view} as select ${writes.map((_, position) => `null as c${position}`)};
       create temp trigger on_${view} instead of insert on ${view} begin
         ${writes.map((write, position) => `${writeStatement(dialect, write, `new.c${position}`)};`).join('\n')}
       end`,
    );
    flushViews.add(view);
  }
  return `insert into ${view} values (${writes.map(() => '?')})`;
}

function openPool(filename: string, connections: number, pragmas: string): Knex {
  const pool = knex({
    ...commonKnexConfig,
    client: 'sqlite3',
    connection: { filename },
    wrapIdentifier: (name, quote) => quote(snakeCase(name)),
    acquireConnectionTimeout: 2 * busyTimeoutMs,
    pool: {
      min: connections,
      max: connections,
      afterCreate(connection: Connection, done: (error: Error | null, connection: Connection) => void) {
        // Without this sqlite3 may reorder statements, and a rollback can overtake an insert.
        connection.serialize();
        const statements = new LRUCache<string, Statement>({ max: mostStatements, dispose: (old) => old.finalize() });
        prepared.set(connection, { statements, flushViews: new Set() });
        connection.exec(`pragma busy_timeout = ${busyTimeoutMs}; ${pragmas}`, (error) => done(error, connection));
      },
    },
  });
  // A connection with live statements refuses to close.
  const close = pool.client.destroyRawConnection.bind(pool.client);
  pool.client.destroyRawConnection = async (connection: Connection): Promise<void> => {
    for (const statement of preparedOn(connection).statements.values()) {
      await new Promise((resolve) => statement.finalize(resolve));
    }
    await close(connection);
  };
  return pool;
}

const versions = new Table<Version>({
  name: 'pragma_data_version',
  primaryKey: [],
  columns: { dataVersion: 'integer' },
});
const currentVersion = versions.lookup({ by: [] });

function memoryOf(writers: Knex): RowMemory {
  const memory = new RowMemory(currentVersion);
  // A query that goes through knex may change any row.
  writers.on('query', ({ sql }: { sql: string }) => {
    if (sql !== versionQuery) memory.forget();
  });
  // A transaction that fails takes its connection with it, so this also covers what was rolled back.
  writers.client.pool.on('createSuccess', () => memory.forget());
  return memory;
}

export function openSqlite(filename: string): Engine<Connection> {
  // SQLite would create the file readable by everyone. Closing one that is in use would drop this process's locks.
  if (!existsSync(filename)) closeSync(openSync(filename, 'a', 0o600));
  // The page cache is small, since the system holds the file anyway and a larger one measures slower.
  const writers = openPool(
    filename,
    1,
    `pragma journal_mode = wal; pragma synchronous = full; pragma foreign_keys = on; pragma recursive_triggers = on;
     pragma temp_store = memory; pragma cache_size = -4000; pragma wal_autocheckpoint = 8000;
     pragma journal_size_limit = 67108864`,
  );
  return {
    name: 'sqlite',
    dialect,
    writers,
    memory: memoryOf(writers),
    // Two readers and a writer leave one of libuv's four threads free.
    readers: openPool(filename, 2, 'pragma query_only = on'),
    begin: 'begin immediate',
    beginSnapshot: 'begin',
    run,
    // There is no network to fall silent.
    unlessSilent: (answer) => answer,
    flushStatement,
    // BEGIN IMMEDIATE has locked every account.
    async lockAccounts() {},
    async lockSchema(transaction) {
      // knex begins without a lock, so the first statement must be a write.
      await transaction.raw(`pragma application_id = ${applicationId}`);
    },
    // Other processes notice the file change, as `listen` does.
    async announce() {},
    async listen(signals) {
      const readVersion = async (): Promise<number> => (await writers.raw(versionQuery))[0].data_version;
      let seen = await readVersion();
      const timer = setInterval(async () => {
        const version = await readVersion().catch(() => seen);
        if (version !== seen) signals.wakeAll();
        seen = version;
      }, outsideChangePollMs).unref();
      return async () => clearInterval(timer);
    },
    isOurFault: (error) =>
      /^SQLITE_(CONSTRAINT|ERROR|RANGE|MISUSE|TOOBIG)/.test((error as { code?: string }).code ?? ''),
  };
}
