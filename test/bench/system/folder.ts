import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const root = mkdtempSync(join(tmpdir(), 'countersign-bench-'));
process.on('exit', () => rmSync(root, { recursive: true, force: true, maxRetries: 3 }));

/** An empty folder that lasts until the benchmark ends. */
export function temporaryFolder(): string {
  return mkdtempSync(join(root, 'run-'));
}
