import { existsSync, statSync } from 'node:fs';
import { chmod, copyFile, link, mkdir, mkdtemp, rename, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { refuseWhileServing } from '../db/in-use.ts';
import { sqliteFile } from '../db/open.ts';
import type { Config } from '../kernel/config.ts';
import type { Services } from '../services.ts';
import { makeSafe, type RestoredAccount } from './make-safe.ts';
import { flawOf } from './store.ts';
import { syncToDisk } from './write-whole.ts';

/** Opens the deployment that the settings name, does the work, and closes it. */
export type WithServices = <Result>(work: (services: Services) => Promise<Result>, config: Config) => Promise<Result>;

export interface Restored {
  accounts: RestoredAccount[];
  /** Where the database that was in place has gone, if there was one. */
  replacedDatabase: string | null;
}

/** Gives the database a second name in a folder of its own, and leaves its first name ready to be taken over. */
async function setAside(live: string): Promise<string | null> {
  const present = ['', '-wal'].filter((suffix) => existsSync(live + suffix));
  if (present.length === 0) return null;
  const kept = sqliteFile(await mkdtemp(join(dirname(live), 'replaced-')));
  for (const suffix of present) await link(live + suffix, kept + suffix);
  await syncToDisk(dirname(kept));
  // A damaged database may still have a write-ahead log, which must not be replayed into the new one. The database
  // goes first, because without its log it would be an older database that nothing has made safe.
  if (present.includes('-wal')) for (const suffix of ['', '-wal']) await rm(live + suffix, { force: true });
  await rm(`${live}-shm`, { force: true });
  await syncToDisk(dirname(live));
  return kept;
}

/** Makes a copy of the backup safe off to the side, and only then renames it into place. */
export async function restore(config: Config, backup: string, withServices: WithServices): Promise<Restored> {
  if (config.databaseUrl) {
    throw new Error('This deployment is on PostgreSQL. Use pg_restore, then run "countersign restore --in-place".');
  }
  if (!statSync(backup, { throwIfNoEntry: false })?.isFile()) throw new Error(`There is no file ${backup}.`);
  await refuseWhileServing(config);

  await mkdir(config.dataDir, { recursive: true, mode: 0o700 });
  const staging = await mkdtemp(join(config.dataDir, 'unfinished-restore-'));
  try {
    const copy = sqliteFile(staging);
    for (const suffix of ['', '-wal'].filter((part) => existsSync(backup + part))) {
      await copyFile(backup + suffix, copy + suffix);
      await chmod(copy + suffix, 0o600);
    }
    const flaw = await flawOf(copy);
    if (flaw) throw new Error(`${backup} is damaged, or is not a Countersign backup: ${flaw}`);
    const accounts = await withServices(makeSafe, { ...config, dataDir: staging });
    // Closing moves the last commits from the log into the file, unless the disk is full. Then they would be left behind.
    if (existsSync(`${copy}-wal`)) throw new Error('The restored copy could not be written out. Is the disk full?');
    await syncToDisk(copy);

    // A server may have started meanwhile.
    await refuseWhileServing(config);
    const live = sqliteFile(config.dataDir);
    const replacedDatabase = await setAside(live);
    await rename(copy, live);
    await syncToDisk(config.dataDir);
    return { accounts, replacedDatabase };
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

/** For a database that other tools have already put back. */
export async function restoreInPlace(config: Config, withServices: WithServices): Promise<Restored> {
  await refuseWhileServing(config);
  const accounts = await withServices(makeSafe, config);
  if (accounts.length === 0) throw new Error('This database has no account. Is it the one that was restored?');
  return { accounts, replacedDatabase: null };
}
