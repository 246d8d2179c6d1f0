import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { peakResidentBytes } from './memory.ts';

export interface Finished {
  stdout: string;
  peakBytes: number | undefined;
}

/** Runs a Node script to its end, and throws unless it exits with 0. */
export async function runNode(args: string[], env: NodeJS.ProcessEnv): Promise<Finished> {
  const running = promisify(execFile)(process.execPath, args, { env, maxBuffer: 2 ** 26, timeout: 1_800_000 });
  running.child.stdin?.end();
  let peakBytes: number | undefined;
  // The high-water mark is gone once the process is, so keep the last reading.
  const watch = setInterval(() => {
    peakBytes = peakResidentBytes(running.child.pid) ?? peakBytes;
  }, 50);
  const { stdout } = await running.finally(() => clearInterval(watch));
  return { stdout, peakBytes };
}
