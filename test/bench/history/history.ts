import { existsSync } from 'node:fs';
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import type { Options } from '../options.ts';
import { Deployment } from '../product/deployment.ts';
import type { Service } from '../product/service.ts';
import { temporaryFolder } from '../system/folder.ts';
import type { Cast } from './cast.ts';

export interface SeededService extends Service {
  account: Cast;
}

// Rows of one run share their histories even when none is kept.
const scratchFolder = temporaryFolder();

/** Serves a history of this size, seeding it first unless it is already there. */
export async function serveHistory(options: Options, size: number): Promise<SeededService> {
  const folder = await ensureHistory(options, size);
  const account: Cast = JSON.parse(await readFile(join(folder, 'cast.json'), 'utf8'));
  const deployment = new Deployment({ COUNTERSIGN_DATA_DIR: folder });
  return { ...(await deployment.serve()), deployment, account };
}

export async function ensureHistory({ historyDir = scratchFolder }: Options, size: number): Promise<string> {
  const folder = resolve(historyDir, `history-${size}`);
  if (existsSync(folder)) return folder;

  // The folder gets its name last, so an interrupted seeding is never taken for a whole one.
  const unfinished = `${folder}.unfinished`;
  await rm(unfinished, { recursive: true, force: true });
  await mkdir(unfinished, { recursive: true });
  const { seed } = await import('./seed.ts');
  const cast = await seed(new Deployment({ COUNTERSIGN_DATA_DIR: unfinished }), size);
  await writeFile(join(unfinished, 'cast.json'), JSON.stringify(cast));
  await rename(unfinished, folder);
  return folder;
}
