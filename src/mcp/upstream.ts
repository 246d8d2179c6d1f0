import { Client, ProtocolError, type Tool } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { serverInfo } from './server.ts';

export interface UpstreamCommand {
  command: string;
  args: string[];
  env: Record<string, string>;
  /** Replaces the name that the server gives itself. */
  name?: string;
}

/** Another MCP server, running as our child. */
export interface Upstream {
  client: Client;
  name: string;
  listTools(): Promise<Tool[]>;
  /** The registry is shared by a whole account, where two servers may each have a `search`. */
  registeredName(tool: string): string;
}

async function connect({ command, args, env }: UpstreamCommand, mode: 'legacy' | 'auto'): Promise<Client> {
  const client = new Client(serverInfo, { versionNegotiation: { mode } });
  await client.connect(new StdioClientTransport({ command, args, env }));
  return client;
}

export async function startUpstream(command: UpstreamCommand): Promise<Upstream> {
  // Asking which revision it speaks starts a server twice, so that is kept for one that refuses the older greeting.
  const client = await connect(command, 'legacy')
    .catch((error) => (error instanceof ProtocolError ? connect(command, 'auto') : Promise.reject(error)))
    .catch((cause) => {
      throw new Error(`"${command.command}" did not start as an MCP server: ${cause.message}`, { cause });
    });
  const name = command.name ?? (client.getServerVersion()?.name ?? 'mcp').replace(/[^\w.-]+/g, '-').slice(0, 60);
  return {
    client,
    name,
    listTools: async () => (await client.listTools(undefined, { cacheMode: 'bypass' })).tools,
    registeredName: (tool) => `${name}:${tool}`,
  };
}
