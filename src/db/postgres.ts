import { randomUUID } from 'node:crypto';
import knex, { type Knex } from 'knex';
import pg from 'pg';
import { commonKnexConfig, type Dialect, type Engine, type Write } from './engine.ts';
import type { Signals } from './signals.ts';
import { shapeOf, writeStatement } from './statements.ts';
import { snakeCase } from './table.ts';

const connectTimeoutMs = 3000;
const relistenDelayMs = 500;
const channel = 'countersign';
const schemaLockId = 0x4353474e;
// A notification holds 8,000 bytes at most.
const topicsPerNotification = 100;

const sqlTypes = { text: 'text', integer: 'bigint', boolean: 'boolean', json: 'json' };

const dialect: Dialect = {
  parameter: (position) => `$${position + 1}`,
  jsonObject: 'json_build_object',
  jsonArrayOfRows: 'json_agg',
  toJson: (column) => column,
  elements: (parameter) => `jsonb_array_elements(${parameter}) with ordinality as k(value, key)`,
  selectRows: (parameter, columns) =>
    `select * from json_to_recordset(${parameter}) as r(${columns.map(([name, type]) => `"${name}" ${sqlTypes[type]}`)})`,
};

const statementNames = new Map<string, string>();

async function run(connection: pg.Client, text: string, values: unknown[] = []): Promise<Record<string, unknown>[]> {
  if (!statementNames.has(text)) statementNames.set(text, `s${statementNames.size}`);
  return (await connection.query({ name: statementNames.get(text), text, values })).rows;
}

const flushStatements = new Map<string, string>();

async function flush(connection: pg.Client, writes: Write[]): Promise<void> {
  const shape = shapeOf(writes);
  let statement = flushStatements.get(shape);
  if (!statement) {
    const parts = writes.map((write, at) => `w${at} as (${writeStatement(dialect, write, dialect.parameter(at))})`);
    statement = `with ${parts.join(', ')} select 1`;
    flushStatements.set(shape, statement);
  }
  await run(
    connection,
    statement,
    writes.map(({ rows }) => JSON.stringify(rows)),
  );
}

function openPool(config: pg.ClientConfig, connections: number, settings: string): Knex {
  const types = new pg.TypeOverrides();
  // Every stored integer is a safe one.
  types.setTypeParser(pg.types.builtins.INT8, Number);
  return knex({
    ...commonKnexConfig,
    client: 'pg',
    connection: { ...config, types } as Knex.PgConnectionConfig,
    wrapIdentifier: (name, quote) => quote(snakeCase(name)),
    acquireConnectionTimeout: connectTimeoutMs,
    pool: {
      min: 0,
      max: connections,
      afterCreate(connection: pg.Client, done: (error: Error | null, connection: pg.Client) => void) {
        connection.query(`set jit = off; ${settings}`, (error) => done(error, connection));
      },
    },
  });
}

function listen(config: pg.ClientConfig, nodeId: string, signals: Signals): () => Promise<void> {
  let client: pg.Client;
  let retry: NodeJS.Timeout | undefined;
  function connect(): void {
    client = new pg.Client(config);
    // Every failure also ends the connection, which is where it is handled.
    client.on('error', () => {});
    client.once('end', () => {
      retry = setTimeout(connect, relistenDelayMs);
    });
    client.on('notification', ({ payload = '' }) => {
      const [sender, ...topics] = payload.split(' ');
      if (sender !== nodeId) signals.wake(topics);
    });
    client
      .connect()
      .then(() => client.query(`listen ${channel}`))
      // News may have been missed while nobody was listening.
      .then(
        () => signals.wakeAll(),
        () => client.end(),
      );
  }
  connect();
  return async () => {
    clearTimeout(retry);
    await client.removeAllListeners('end').end();
  };
}

export function openPostgres(url: string): Engine<pg.Client> {
  const config: pg.ClientConfig = { connectionString: url, connectionTimeoutMillis: connectTimeoutMs, keepAlive: true };
  const nodeId = randomUUID();
  return {
    name: 'postgres',
    dialect,
    readers: openPool(config, 8, ''),
    // A plan that was prepared while a table was small must still seek when it is large.
    writers: openPool(config, 4, "set synchronous_commit = on; set enable_seqscan = off; set lock_timeout = '5s'"),
    begin: 'begin isolation level read committed',
    beginSnapshot: 'begin isolation level repeatable read read only',
    run,
    flush,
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
    listen: async (signals) => listen(config, nodeId, signals),
    isOurFault: (error) => error instanceof pg.DatabaseError && /^(2[123]|42|54|P0)/.test(error.code ?? ''),
  };
}
