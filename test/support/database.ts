import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';

/** Set to a PostgreSQL server, it makes the whole suite run there. */
export const postgresUrl = process.env.TEST_DATABASE_URL;

async function onServer(statement) {
  const client = new pg.Client(postgresUrl);
  await client.connect();
  await client.query(statement).finally(() => client.end());
}

/** The variables of an empty deployment, which is removed when the test ends. */
export async function emptyDeployment(t): Promise<Record<string, string>> {
  const folder = mkdtempSync(join(tmpdir(), 'countersign-test-'));
  t.teardown(() => rmSync(folder, { recursive: true, force: true }));
  const env = { COUNTERSIGN_DATA_DIR: join(folder, 'data') };
  if (!postgresUrl) return env;

  const name = `test_${randomBytes(8).toString('hex')}`;
  await onServer(`create database ${name}`);
  t.teardown(() => onServer(`drop database ${name} with (force)`));
  return { ...env, COUNTERSIGN_DATABASE_URL: Object.assign(new URL(postgresUrl), { pathname: name }).href };
}
