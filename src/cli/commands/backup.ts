import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Command } from 'commander';
import { backUp } from '../../backup/back-up.ts';
import { readConfig } from '../config.ts';
import { examples, print } from '../output.ts';

async function backup(typed: string, options: { json?: boolean }): Promise<void> {
  const config = readConfig(process.env);
  const { keysFile } = config;
  const path = resolve(typed);
  await backUp(config, path);
  print(options, { path, bytes: statSync(path).size, keysFile }, () =>
    [
      `Backed up to ${path}. Mail is left out.`,
      `Keep a copy of the keys file too, in a safer place: ${keysFile}`,
      'The backup cannot be restored without it.',
    ].join('\n'),
  );
}

export function define(command: Command): void {
  command.argument('<path>', 'the file to create').option('--json', 'print JSON').action(backup);
  examples(command, 'backup /backups/countersign-2027-03-14.db');
}
