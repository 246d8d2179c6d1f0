import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { limitFileSize } from './processes.ts';

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as any;
  await once(server.close(), 'close');
  return port;
}

/** PostgreSQL refuses to run as root. */
function ordinaryUser(): { uid?: number; gid?: number } {
  if (process.getuid?.() !== 0) return {};
  const [uid, gid] = ['-u', '-g'].map((flag) => Number(execFileSync('id', [flag, 'nobody'])));
  return { uid, gid };
}

/** A PostgreSQL of the campaign's own, in a temporary folder, so that it can be crashed. */
export async function startCluster(binaries = execFileSync('pg_config', ['--bindir']).toString().trim()) {
  const folder = mkdtempSync(join(tmpdir(), 'countersign-chaos-pg-'));
  const user = ordinaryUser();
  if (user.uid !== undefined) chownSync(folder, user.uid, user.gid);
  const data = join(folder, 'data');
  const port = await freePort();
  const options = { ...user, cwd: folder, env: { LC_ALL: 'C' } };
  const run = (program: string, ...args: string[]) =>
    promisify(execFile)(join(binaries, program), ['-D', data, ...args], options);
  // Frequent checkpoints keep crash recovery short.
  const settings = `-p ${port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c max_wal_size=64MB`;
  const crash = () => run('pg_ctl', 'stop', '-m', 'immediate');

  async function start(attemptsLeft = 10) {
    try {
      await run('pg_ctl', 'start', '-l', join(folder, 'log'), '-o', settings);
    } catch (error) {
      if (attemptsLeft === 0) throw error;
      await delay(500);
      await start(attemptsLeft - 1);
    }
  }

  await run('initdb', '-U', 'postgres', '-A', 'trust', '-E', 'UTF8', '--no-sync');
  await start();
  return {
    url: `postgres://postgres@127.0.0.1:${port}/postgres`,
    start,
    crash,
    /** Its workers' writes fail, on which it crashes and recovers by itself. */
    async failWrites() {
      const [pid] = readFileSync(join(data, 'postmaster.pid'), 'utf8').split('\n');
      const { stdout } = await promisify(execFile)('pgrep', ['-P', pid]);
      // A worker may have ended since it was listed.
      await Promise.allSettled(
        stdout
          .trim()
          .split('\n')
          .map((worker) => limitFileSize(Number(worker), '1', user)),
      );
    },
    remove() {
      try {
        execFileSync(join(binaries, 'pg_ctl'), ['-D', data, 'stop', '-m', 'immediate'], {
          ...options,
          stdio: 'ignore',
        });
      } catch {
        // It was down already.
      }
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
