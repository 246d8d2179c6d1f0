import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('../../', import.meta.url));

/** A file under dist, and a change to its text. */
export type Patch = [file: string, from: string | RegExp, to: string];

/** A private copy of the built product, which a later build cannot disturb. Gives the path of its command line. */
export function copyBuild(folder: string): string {
  for (const name of ['dist', 'fixtures', 'package.json'])
    cpSync(join(root, name), join(folder, name), { recursive: true });
  symlinkSync(join(root, 'node_modules'), join(folder, 'node_modules'));
  return join(folder, 'dist/src/cli/main.js');
}

export function patchBuild(folder: string, patches: Patch[]): void {
  for (const [file, from, to] of patches) {
    const path = join(folder, 'dist', file);
    const text = readFileSync(path, 'utf8');
    const patched = text.replace(from, to);
    if (patched === text) throw new Error(`${file} no longer holds ${from}. Bring the broken build up to date.`);
    writeFileSync(path, patched);
  }
}
