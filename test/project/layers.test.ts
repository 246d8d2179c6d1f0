import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { fileURLToPath } from 'node:url';
import t from 'tap';

// A folder imports only from the rows below its own.
const rows = [
  ['cli'],
  ['app.ts'],
  ['open-services.ts'],
  ['console', 'mcp', 'backup', 'metrics'],
  ['review', 'decisions'],
  ['orders', 'actions', 'signin', 'deployment'],
  ['gate'],
  ['approvals', 'mandates'],
  ['catalog', 'wallet', 'webhooks'],
  ['accounts'],
  ['audit', 'mail'],
  ['services.ts'],
  ['ui'],
  ['db', 'http', 'signing'],
  ['client'],
  ['proof'],
  ['schemas'],
  ['kernel'],
];

const src = fileURLToPath(new URL('../../src', import.meta.url));
const partOf = (path) => path.split('/')[0];
const rowOf = (path) => rows.findIndex((row) => row.includes(partOf(path)));
const files = readdirSync(src, { recursive: true })
  .filter((path) => /\.tsx?$/.test(path))
  .map((path) => {
    const text = readFileSync(join(src, path), 'utf8');
    return { path, text, imports: [...text.matchAll(/(?:from |import\()'([^']+)'/g)].map((match) => match[1]) };
  });

t.test('folders import only from the rows below', async (t) => {
  t.strictSame(
    files.filter(({ path }) => rowOf(path) < 0).map(({ path }) => path),
    [],
    'every folder has a row',
  );
  const upward = files.flatMap(({ path, imports }) =>
    imports
      .filter((name) => name.startsWith('.'))
      .map((name) => relative(src, join(src, dirname(path), name)))
      .filter((target) => !target.startsWith('..') && partOf(target) !== partOf(path) && rowOf(target) <= rowOf(path))
      .map((target) => `${path} imports ${target}`),
  );
  t.strictSame(upward, []);
});

t.test('the environment, the drivers and the server stay where they belong', async (t) => {
  const using = (pattern) =>
    files.filter(({ imports }) => imports.some((name) => pattern.test(name))).map(({ path }) => path);
  t.strictSame(
    files.filter(({ path, text }) => partOf(path) !== 'cli' && text.includes('process.env')).map(({ path }) => path),
    [],
  );
  t.strictSame(using(/^sqlite3$/), ['db/sqlite.ts']);
  t.strictSame(
    using(/^(koa|@koa\/|knex|pg$)/).filter((path) => rowOf(path) >= rowOf('client')),
    [],
  );
});
