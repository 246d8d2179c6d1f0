import { existsSync } from 'node:fs';
import { mkdtemp, open, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';

/** Puts a file's bytes, or a folder's entries, on the disk. */
export async function syncToDisk(path: string): Promise<void> {
  const handle = await open(path, 'r');
  await handle.sync().finally(() => handle.close());
}

/** Makes a new file that only its owner can read. It gets its name once it is whole, so half of one is never trusted. */
export async function writeWhole(path: string, fill: (emptyDraft: string) => Promise<void>): Promise<void> {
  if (existsSync(path)) throw new Error(`${path} exists already. Give the name of a new file.`);
  if (!existsSync(dirname(path))) throw new Error(`There is no folder ${dirname(path)}.`);
  const folder = await mkdtemp(join(dirname(path), 'unfinished-'));
  try {
    const draft = join(folder, 'draft');
    await writeFile(draft, '', { mode: 0o600 });
    await fill(draft);
    await syncToDisk(draft);
    await rename(draft, path);
    await syncToDisk(dirname(path));
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
