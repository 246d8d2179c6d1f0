import { join } from 'node:path';
import type { Workload } from '../load/drive.ts';
import { temporaryFolder } from '../system/folder.ts';
import { freePort, startServer } from '../system/server.ts';
import { smallOrder } from './purchase.ts';

/** Given a script, this runs it on an empty database; given a URL, it uses what is running there. */
export async function openBaseline(urlOrPath: string): Promise<Workload & AsyncDisposable> {
  if (/^https?:\/\//.test(urlOrPath)) return { ...baselineOrders(urlOrPath), async [Symbol.asyncDispose]() {} };

  const port = await freePort();
  const args = [urlOrPath, String(port), join(temporaryFolder(), 'baseline.db')];
  const server = await startServer(port, args, { NODE_ENV: 'production' });
  return { ...baselineOrders(server.url), [Symbol.asyncDispose]: server[Symbol.asyncDispose] };
}

function baselineOrders(url: string): Workload {
  return {
    name: 'Baseline',
    urls: [url],
    run: (connection) => connection.send({ method: 'POST', path: '/v1/orders', json: smallOrder(), expect: 201 }),
  };
}
