import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';

/** The network between a node and its PostgreSQL, to be broken at will. */
export async function startPostgresProxy(databaseUrl: string) {
  const target = new URL(databaseUrl);
  const sockets = new Set<Socket>();
  const proxy = {
    url: '',
    /** "hung" accepts connections and then says nothing on them, or on any that was open, ever again. */
    state: 'up' as 'up' | 'down' | 'hung',
    /** Sees each of PostgreSQL's answers, and may cut the connection in its place. */
    cutsAt: undefined as ((answer: Buffer) => boolean) | undefined,
    cutAll() {
      for (const socket of sockets) socket.destroy();
    },
    close() {
      proxy.cutAll();
      server.close();
    },
  };

  const server = createServer({ noDelay: true, allowHalfOpen: true }, (near) => {
    if (proxy.state === 'down') return near.destroy();
    const far = connect({ host: target.hostname, port: Number(target.port || 5432), noDelay: true });
    let isHung = false;
    function passes() {
      isHung ||= proxy.state === 'hung';
      return !isHung;
    }
    for (const [from, to] of [
      [near, far],
      [far, near],
    ]) {
      sockets.add(from);
      from.on('error', () => {});
      from.on('data', (data) => {
        if (from === far && proxy.cutsAt?.(data)) from.destroy();
        else if (passes()) to.write(data);
      });
      from.on('end', () => (passes() ? to.end() : from === far && from.destroy()));
      from.on('close', () => {
        sockets.delete(from);
        if (passes()) to.destroySoon();
      });
    }
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  proxy.url = Object.assign(new URL(databaseUrl), { host: `127.0.0.1:${(server.address() as any).port}` }).href;
  return proxy;
}

// PostgreSQL ends its answer to each statement with a tag. A batch's writes go in one statement that selects one row.
export const isCommitted = (answer: Buffer) => answer.includes('COMMIT\0');
export const isBeforeCommit = (answer: Buffer) => answer.includes('SELECT 1\0');
