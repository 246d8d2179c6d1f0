import { readFileSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as OlderStdioTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as OlderHttpTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { childEnvironment, cliArguments } from './cli.ts';

const manual = readFileSync(new URL('../../docs/mcp.md', import.meta.url), 'utf8');

export const filesystemServer = fileURLToPath(
  new URL('../../node_modules/.bin/mcp-server-filesystem', import.meta.url),
);

/** The manual's three configurations, filled in as a reader would. */
export function documentedConfigurations({ url, agent }, folder = '') {
  const [http, stdio, proxy] = [...manual.matchAll(/```json\n(.*?)```/gs)].map(([, json]) => {
    const filled = json
      .replace('http://localhost:8420', url)
      .replace('cs_agent_YOUR_KEY', agent.key)
      .replace('mcp-server-filesystem', filesystemServer)
      .replace('/srv/notes', folder);
    return Object.values<any>(JSON.parse(filled).mcpServers)[0];
  });
  return { http, stdio, proxy };
}

// A subclass asks the process itself for its revision, where the class would start a second one to ask.
class OneProcessTransport extends StdioClientTransport {}

function transportFor({ url, headers, args, env }, isOlder: boolean) {
  if (url)
    return new (isOlder ? OlderHttpTransport : StreamableHTTPClientTransport)(new URL(url), {
      requestInit: { headers },
    });
  return new (isOlder ? OlderStdioTransport : OneProcessTransport)({
    command: 'env',
    args: ['-u', 'NODE_OPTIONS', process.execPath, ...cliArguments, ...args],
    env: childEnvironment(env),
    stderr: 'ignore',
  });
}

/** A real client of either generation. With `onUrl` it declares URL elicitation. `seen` is all that a model could see. */
export async function connectMcp(t, configuration, { isOlder = false, onUrl = undefined as any } = {}) {
  const info = { name: 'test', version: '1' };
  const capabilities = onUrl ? { elicitation: { url: {} } } : {};
  const client: any = isOlder
    ? new OlderClient(info, { capabilities })
    : new Client(info, { capabilities, versionNegotiation: { mode: { pin: '2026-07-28' } } });
  const seen = [];
  if (onUrl) {
    client.setRequestHandler(isOlder ? ElicitRequestSchema : 'elicitation/create', async ({ params }) => {
      seen.push(params);
      return { action: await onUrl(params) };
    });
  }
  await client.connect(transportFor(configuration, isOlder));
  t.teardown(() => client.close());
  const { tools } = await client.listTools();
  seen.push(client.getInstructions(), tools);

  /** Reads the text alone, as many clients do. */
  async function call(name: string, input = {}) {
    const result = await client.callTool({ name, arguments: input });
    seen.push(result);
    const [{ text }] = result.content;
    return { text, isError: result.isError ?? false, ...(text.startsWith('{') && JSON.parse(text)) };
  }
  return { client, tools, call, seen };
}

/** A key, a JWT or an emailed link. */
export const anySecret = /cs_[a-z]+_|eyJ|\/review\//;
