import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { startPostgresProxy } from '../support/postgres-proxy.ts';
import { copyBuild, type Patch, patchBuild } from './build.ts';
import { startMailbox } from './mailbox.ts';
import { startCluster } from './postgres-cluster.ts';
import { runCommand, ServerProcess } from './processes.ts';

export interface Setting {
  database: 'sqlite' | 'postgres';
  postgresBinaries?: string;
  patches?: Patch[];
  nodes?: number;
  env?: object;
}

/** A deployment with everything around it, all on loopback and all removed at the end. */
export async function buildStage({ database, postgresBinaries, patches = [], nodes: count = 2, env: more }: Setting) {
  const folder = mkdtempSync(join(tmpdir(), 'countersign-chaos-'));
  const removals = [() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 })];
  function remove() {
    process.off('exit', remove);
    for (const removal of removals.splice(0).reverse()) removal();
  }
  process.on('exit', remove);

  const cli = copyBuild(folder);
  patchBuild(folder, patches);
  const mailbox = await startMailbox();
  removals.push(() => void mailbox.close());
  const cluster = database === 'postgres' ? await startCluster(postgresBinaries) : undefined;
  const proxy = cluster && (await startPostgresProxy(cluster.url));
  if (cluster) removals.push(cluster.remove, proxy.close);

  const env = {
    COUNTERSIGN_DATA_DIR: join(folder, 'data'),
    COUNTERSIGN_DATABASE_URL: proxy?.url,
    COUNTERSIGN_SMTP_URL: mailbox.url,
    COUNTERSIGN_RATE_LIMIT: '1000000',
    ...more,
  };
  const nodes = Array.from({ length: count }, () => new ServerProcess(cli, env));
  removals.push(...nodes.map((node) => () => node.remove()));
  await Promise.all(nodes.map((node) => node.start()));
  const [failedStart] = nodes.flatMap((node) => node.failedStarts);
  if (failedStart) throw new Error(`Simultaneous first starts collided: ${failedStart}`);

  const command = (...args: string[]) => runCommand(cli, env, ...args);
  return { database, folder, dataDir: env.COUNTERSIGN_DATA_DIR, mailbox, cluster, proxy, nodes, command, remove };
}

export type Stage = Awaited<ReturnType<typeof buildStage>>;
