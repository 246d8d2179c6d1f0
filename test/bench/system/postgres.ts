import { randomBytes } from 'node:crypto';
import pg from 'pg';

export interface Database extends AsyncDisposable {
  url: string;
}

/** An empty database of the benchmark's own, so that nothing already on the server is touched. */
export async function temporaryDatabase(serverUrl: string): Promise<Database> {
  const name = `countersign_bench_${randomBytes(6).toString('hex')}`;
  await execute(serverUrl, `create database ${name}`);
  const url = new URL(serverUrl);
  url.pathname = name;
  return { url: url.href, [Symbol.asyncDispose]: () => execute(serverUrl, `drop database ${name} with (force)`) };
}

async function execute(connectionString: string, statement: string): Promise<void> {
  const client = new pg.Client({ connectionString });
  await client.connect();
  await client.query(statement).finally(() => client.end());
}
