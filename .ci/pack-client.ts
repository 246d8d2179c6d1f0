// Packs the client and adapters without the server: the built files that the package's exports reach, and the
// dependencies that those files import. Usage: npm run pack:client [-- FOLDER]
import { execFileSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import ts from 'typescript';

const manifest = JSON.parse(readFileSync('package.json', 'utf8'));
const { name, version, license, type, engines, exports, peerDependencies, peerDependenciesMeta } = manifest;

/** Paths without their endings: each has a `.js` and a `.d.ts`. */
const modules = new Set<string>();
const dependencies: Record<string, string> = {};

function addDependency(specifier: string, importer: string): void {
  const library = specifier.split('/', specifier.startsWith('@') ? 2 : 1).join('/');
  if (library.startsWith('node:') || library in peerDependencies) return;
  if (/^(@koa\/|(koa|knex|sqlite3|pg)$)/.test(library) || !manifest.dependencies[library]) {
    throw new Error(`${importer} imports ${library}, which the client must do without.`);
  }
  dependencies[library] = manifest.dependencies[library];
}

function addModule(file: string): void {
  const module = file.replace(/\.[jt]s$/, '');
  if (modules.has(module)) return;
  modules.add(module);
  for (const importer of [`${module}.js`, `${module}.d.ts`]) {
    for (const { fileName } of ts.preProcessFile(readFileSync(importer, 'utf8'), true, true).importedFiles) {
      if (fileName.startsWith('.')) addModule(join(dirname(importer), fileName));
      else addDependency(fileName, importer);
    }
  }
}

for (const file of Object.values<string>(exports)) if (file.endsWith('.js')) addModule(join(file));

const folder = resolve(process.argv[2] ?? '.');
mkdirSync(folder, { recursive: true });
const stage = mkdtempSync(join(tmpdir(), 'countersign-client-'));
try {
  const files = [...modules].flatMap((module) => [`${module}.js`, `${module}.d.ts`]);
  for (const file of ['LICENSE', ...files]) cpSync(file, join(stage, file));
  cpSync('docs/integrations.md', join(stage, 'README.md'));
  // It keeps the server's name, so that the same imports work with either package.
  const description = 'The Countersign client and its adapters for agent frameworks, without the server.';
  const client = { name, version, description, license, type, engines, exports, dependencies };
  const json = JSON.stringify({ ...client, peerDependencies, peerDependenciesMeta }, null, 2);
  writeFileSync(join(stage, 'package.json'), `${json}\n`);

  // Packed beside the staged files, or it would overwrite the server's tarball, which has the same name.
  execFileSync('npm', ['pack', '--silent'], { cwd: stage });
  const tarball = join(folder, `${name}-client-${version}.tgz`);
  cpSync(join(stage, `${name}-${version}.tgz`), tarball);
  console.log(tarball);
} finally {
  rmSync(stage, { recursive: true });
}
