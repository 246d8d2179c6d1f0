import { existsSync, type FSWatcher, mkdirSync, watch } from 'node:fs';
import { join } from 'node:path';
import { mailFolder } from '../mail/transport.ts';

/** Gives the path of each mail that is written to the data folder, whatever the log level. */
export function watchMail(dataDir: string, onMail: (path: string) => void): FSWatcher {
  const folder = mailFolder(dataDir);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  // A mail is renamed into place once it is whole. Deleting one is also reported as a rename.
  return watch(folder, (event, name) => {
    if (event === 'rename' && name?.endsWith('.html') && existsSync(join(folder, name))) onMail(join(folder, name));
  });
}
