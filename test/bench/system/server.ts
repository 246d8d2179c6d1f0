import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { type AddressInfo, connect, createServer } from 'node:net';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { temporaryFolder } from './folder.ts';
import { peakResidentBytes } from './memory.ts';

export interface Server extends AsyncDisposable {
  url: string;
  peakBytes(): number | undefined;
}

const startLimitMs = 60_000;

/** Runs a Node script, with its output in a file, and resolves once it accepts connections on `port`. */
export async function startServer(port: number, args: string[], env: NodeJS.ProcessEnv): Promise<Server> {
  const logPath = join(temporaryFolder(), 'server.log');
  const log = openSync(logPath, 'w');
  const child = spawn(process.execPath, args, { env, stdio: ['ignore', log, log] });
  closeSync(log);

  const kill = () => child.kill('SIGKILL');
  process.prependListener('exit', kill);
  const exited = once(child, 'exit').then(() => process.off('exit', kill));

  const deadline = performance.now() + startLimitMs;
  while (!(await isListening(port))) {
    if (child.exitCode !== null || performance.now() > deadline) {
      kill();
      throw new Error(`${args.join(' ')} did not start:\n${readFileSync(logPath, 'utf8').slice(-2000)}`);
    }
    await setTimeout(5);
  }

  return {
    url: `http://127.0.0.1:${port}`,
    peakBytes: () => peakResidentBytes(child.pid),
    async [Symbol.asyncDispose]() {
      child.kill('SIGTERM');
      await exited;
    },
  };
}

export async function freePort(): Promise<number> {
  const holder = createServer().listen(0, '127.0.0.1');
  await once(holder, 'listening');
  const { port } = holder.address() as AddressInfo;
  await once(holder.close(), 'close');
  return port;
}

async function isListening(port: number): Promise<boolean> {
  const socket = connect(port, '127.0.0.1');
  try {
    await once(socket, 'connect');
    return true;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
