import { randomUUID } from 'node:crypto';
import knex, { type Knex } from 'knex';
import pg from 'pg';
import { commonKnexConfig, type Dialect, type Engine, type Write } from './engine.ts';
import { connectTimeoutMs, PostgresLink } from './postgres-link.ts';
import { channel, listen } from './postgres-listener.ts';
import { shapeOf, textLength, writeStatement } from './statements.ts';
import { type AnyRow, snakeCase } from './table.ts';

const schemaLockId = 0x4353474e;
// A notification holds 8,000 bytes at most.
const topicsPerNotification = 100;
const millisecondsPerByte = 1 / 1000;

const sqlTypes = { text: 'text', integer: 'bigint', boolean: 'boolean', json: 'json' };

/** PostgreSQL ignores the members that it does not need, but only after reading them. */
function narrowed(rows: AnyRow[], names: string[]): AnyRow[] {
  if (names.length >= Object.keys(rows[0] ?? {}).length) return rows;
  return rows.map((row) => Object.fromEntries(names.map((name) => [name, row[name]])));
}

const dialect: Dialect = {
  parameter: (position) => `$${position + 1}`,
  jsonObject: 'json_build_object',
  toJson: (column) => column,
  elements: (parameter) => `jsonb_array_elements(${parameter}) with ordinality as k(value, ordinal)`,
  elementPosition: 'k.ordinal - 1',
  encodeRows: (rows, names) => JSON.stringify(narrowed(rows, names)),
  selectRows: (parameter, columns) =>
    `select * from json_to_recordset(${parameter}) as r(${columns.map(([name, type]) => `"${name}" ${sqlTypes[type]}`)})`,
};

const statementNames = new Map<string, string>();

function prepared(text: string, values: unknown[]): pg.QueryConfig {
  if (!statementNames.has(text)) statementNames.set(text, `s${statementNames.size}`);
  return { name: statementNames.get(text), text, values };
}

// While a table is nearly empty all its indexes cost the same, so a prepared plan may take one that reads an agent's
// whole history. PostgreSQL would keep that plan until it next analyses the table.
const usesPerPlan = 256;
const uses = new WeakMap<pg.Client, number>();

function arePlansStale(connection: pg.Client): boolean {
  const count = (uses.get(connection) ?? 0) + 1;
  uses.set(connection, count);
  return count % usesPerPlan === 0;
}

const flushStatements = new Map<string, string>();

function flushStatement(writes: Write[]): string {
  const shape = shapeOf(writes);
  let statement = flushStatements.get(shape);
  if (!statement) {
    const parts = writes.map((write, at) => `w${at} as (${writeStatement(dialect, write, dialect.parameter(at))})`);
    statement = `with ${parts.join(', ')} select 1`;
    flushStatements.set(shape, statement);
  }
  return statement;
}

const writerSettings = [
  'set synchronous_commit = on',
  // A plan that was prepared while a table was small must still seek when it is large.
  'set enable_seqscan = off',
  "set lock_timeout = '4s'",
  // A node that hangs or is cut off must not keep its accounts locked.
  "set idle_in_transaction_session_timeout = '15s'",
];

function openPool(link: PostgresLink, connections: number, settings: string[]): Knex {
  const types = new pg.TypeOverrides();
  // Every stored integer is a safe one.
  types.setTypeParser(pg.types.builtins.INT8, Number);
  return knex({
    ...commonKnexConfig,
    client: 'pg',
    connection: { ...link.config, types } as Knex.PgConnectionConfig,
    wrapIdentifier: (name, quote) => quote(snakeCase(name)),
    acquireConnectionTimeout: connectTimeoutMs,
    pool: {
      min: 0,
      max: connections,
      afterCreate(connection: pg.Client, done: (error: Error | null, connection: pg.Client) => void) {
        link.promptly(connection.query(['set jit = off', ...settings].join('; '))).then(
          () => done(null, connection),
          (error) => done(error, connection),
        );
      },
    },
  });
}

export function openPostgres(url: string): Engine<pg.Client> {
  const link = new PostgresLink(url);
  const nodeId = randomUUID();

  async function run(connection: pg.Client, text: string, values: unknown[] = []): Promise<Record<string, unknown>[]> {
    if (values.length > 0 && arePlansStale(connection)) await link.promptly(connection.query('discard plans'));
    const bytes = textLength(values);
    return (await link.promptly(connection.query(prepared(text, values)), bytes * millisecondsPerByte)).rows;
  }

  return {
    name: 'postgres',
    dialect,
    readers: openPool(link, 8, []),
    writers: openPool(link, 4, writerSettings),
    begin: 'begin isolation level read committed',
    beginSnapshot: 'begin isolation level repeatable read read only',
    run,
    unlessSilent: (answer, extraMs) => link.promptly(answer, extraMs),
    flushStatement: async (_, writes) => flushStatement(writes),
    async lockAccounts(connection, accountIds) {
      // A statement of its own, so that every later read sees what the last holder committed.
      const lock = 'select 1 from log_heads where account_id = any($1) order by account_id for no key update';
      await run(connection, lock, [accountIds]);
    },
    async lockSchema(transaction) {
      await transaction.raw(`set local lock_timeout = 0; select pg_advisory_xact_lock(${schemaLockId})`);
    },
    async announce(connection, topics) {
      for (let from = 0; from < topics.length; from += topicsPerNotification) {
        const payload = [nodeId, ...topics.slice(from, from + topicsPerNotification)].join(' ');
        await run(connection, 'select pg_notify($1, $2)', [channel, payload]);
      }
    },
    listen: (signals) => listen(link, nodeId, signals),
    isOurFault: (error) => error instanceof pg.DatabaseError && /^(2[123]|42|54|P0)/.test(error.code ?? ''),
  };
}
