import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { text } from 'node:stream/consumers';
import { apiClient } from '../support/api.ts';
import { runCli, spawnCli } from '../support/cli.ts';
import { emptyDeployment } from '../support/database.ts';
import { startSmtp } from '../support/smtp.ts';

/** `countersign init` and `countersign serve` in processes of their own, with a real SMTP server. */
export async function serveProduct(t, initFlags: string[]) {
  const smtp = await startSmtp();
  t.teardown(smtp.close);
  const env = { ...(await emptyDeployment(t)), PORT: '0', COUNTERSIGN_SMTP_URL: smtp.url };
  const init = await runCli(['init', ...initFlags, '--json'], env);
  assert.equal(init.code, 0, init.stderr);

  const child = spawnCli(['serve'], env);
  const [closed, stderr] = [once(child, 'close'), text(child.stderr)];
  t.teardown(() => child.kill() && closed);
  const url = await new Promise<string>((resolve, reject) => {
    createInterface(child.stdout).on('line', (line) => line.includes('"listening"') && resolve(JSON.parse(line).url));
    closed.then(async () => reject(new Error(`The server ended: ${await stderr}`)), reject);
  });
  return { smtp, ...JSON.parse(init.stdout), api: (key: string) => apiClient(url, key) };
}
