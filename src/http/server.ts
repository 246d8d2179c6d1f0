import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';

const drainTimeoutMs = 10_000;

export function createHttpServer(): Server {
  return createServer({
    headersTimeout: 10_000,
    requestTimeout: 60_000,
    connectionsCheckingInterval: 1000,
    // Longer than a proxy's usual 60 s, so that the proxy closes first and never sends into a closing socket.
    keepAliveTimeout: 65_000,
  });
}

/** Gives the port, which matters when 0 was asked for. */
export async function listen(server: Server, host: string, port: number): Promise<number> {
  await once(server.listen({ host, port, backlog: 4096 }), 'listening');
  return (server.address() as AddressInfo).port;
}

/** Stops accepting, lets requests under way finish, and cuts off what is left at the deadline. */
export async function drain(server: Server): Promise<void> {
  const closed = once(server.close(), 'close');
  const sweep = setInterval(() => server.closeIdleConnections(), 20);
  const deadline = setTimeout(() => server.closeAllConnections(), drainTimeoutMs);
  // A busy keep-alive connection is never idle, so its next reply must close it.
  server.prependListener('request', (_, response) => response.setHeader('Connection', 'close'));
  await closed;
  clearInterval(sweep);
  clearTimeout(deadline);
}
