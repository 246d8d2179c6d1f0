import { type ChildProcess, execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { setTimeout as delay } from 'node:timers/promises';
import { promisify } from 'node:util';
import { Pool } from 'undici';

const execute = promisify(execFile);

/** Past this size, the process's writes to any file fail. */
export async function limitFileSize(pid: number, bytes: string, user = {}) {
  await execute('prlimit', ['--pid', String(pid), `--fsize=${bytes}:`], user);
}

export async function runCommand(cli: string, env: object, ...args: string[]) {
  const { stdout } = await execute(process.execPath, [cli, ...args, '--json'], { env: { ...env } });
  return JSON.parse(stdout);
}

/** One `countersign serve`, across its lives. */
export class ServerProcess {
  child: ChildProcess | undefined;
  /** Set only while it is listening, so that nothing is sent to a port that it has given up. */
  pool: Pool | undefined;
  port = 0;
  /** Exits that nobody asked for. */
  readonly crashes: string[] = [];
  /** Why starts failed, as they may while the database is away. */
  readonly failedStarts: string[] = [];
  readonly errorsLogged: string[] = [];
  private isRemoved = false;

  constructor(
    private readonly cli: string,
    private readonly env: object,
  ) {}

  /** Starts it again until it serves, as a service manager would. */
  async start() {
    for (let attempt = 0; attempt < 60 && !this.isRemoved; attempt++) {
      if (await this.tryToStart()) return;
      await delay(300);
    }
    throw new Error(`The server does not start: ${this.failedStarts.at(-1)}`);
  }

  /** Gives the exit code. */
  async stop(signal: 'SIGKILL' | 'SIGTERM') {
    const { child } = this;
    if (!child) return 0;
    this.child = undefined;
    this.pool = undefined;
    child.kill(signal);
    return (await once(child, 'close'))[0];
  }

  remove() {
    this.isRemoved = true;
    void this.stop('SIGKILL');
  }

  private tryToStart() {
    const env = { PORT: '0', COUNTERSIGN_LOG_LEVEL: 'error', ...this.env };
    const child = spawn(process.execPath, [this.cli, 'serve'], { env, stdio: ['ignore', 'pipe', 'pipe'] });
    this.child = child;
    createInterface(child.stdout).on('line', (line) => line.startsWith('{"level":50') && this.errorsLogged.push(line));
    let said = '';
    let pool: Pool | undefined;
    return new Promise<boolean>((resolve) => {
      child.stderr.on('data', (text) => {
        said += text;
        const port = /running at http:\/\/localhost:(\d+)/.exec(said)?.[1];
        if (!port || pool) return;
        this.port = Number(port);
        pool = new Pool(`http://127.0.0.1:${port}`, { headersTimeout: 30_000 });
        this.pool = pool;
        resolve(true);
      });
      child.on('close', (code, signal) => {
        void pool?.destroy();
        if (this.child === child) {
          (pool ? this.crashes : this.failedStarts).push(`${code ?? signal}: ${said.trim().slice(-1500)}`);
          this.child = undefined;
          this.pool = undefined;
        }
        resolve(false);
      });
    });
  }
}
