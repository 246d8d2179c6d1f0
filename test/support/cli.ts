import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';

const root = new URL('../../', import.meta.url);

/** What follows `node` to run the command line from source. */
export const cliArguments = ['--import', import.meta.resolve('tsx'), fileURLToPath(new URL('src/cli/main.ts', root))];

/** A child gets these variables only, so neither the developer's settings nor tap's loaders reach it. */
export function childEnvironment(env = {}) {
  return { PATH: process.env.PATH, TSX_TSCONFIG_PATH: fileURLToPath(new URL('tsconfig.json', root)), ...env };
}

export function spawnCli(args: string[], env = {}) {
  // tap passes its loaders to children through NODE_OPTIONS, which would make each start twice as slow.
  return spawn('env', ['-u', 'NODE_OPTIONS', process.execPath, ...cliArguments, ...args], {
    env: childEnvironment(env),
  });
}

export async function runCli(args: string[], env = {}) {
  const child = spawnCli(args, env);
  child.stdin.end();
  const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'close')]);
  return { code, stdout, stderr };
}
