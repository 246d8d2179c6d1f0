import { once } from 'node:events';
import { createServer, type RequestListener, type Server } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';

const drainTimeoutMs = 10_000;
const pipelineDepth = 16;

export function createHttpServer(): Server {
  return createServer({
    headersTimeout: 10_000,
    requestTimeout: 60_000,
    connectionsCheckingInterval: 1000,
    // Longer than a proxy's usual 60 s, so that the proxy closes first and never sends into a closing socket.
    keepAliveTimeout: 65_000,
  });
}

/**
 * Node keeps every pipelined request until those before it are answered, so even refusals would fill the memory.
 * Only closing the connection frees them.
 */
export function limitPipelining(handle: RequestListener): RequestListener {
  const depths = new WeakMap<Socket, number>();
  const deepen = (socket: Socket, by: number): unknown => depths.set(socket, (depths.get(socket) ?? 0) + by);
  return (request, response) => {
    const { socket } = request;
    // A reply is given the socket when its turn comes.
    if (!response.socket) {
      deepen(socket, 1);
      response.once('socket', () => deepen(socket, -1));
      if ((depths.get(socket) as number) >= pipelineDepth) return void socket.destroy();
    }
    handle(request, response);
  };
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
