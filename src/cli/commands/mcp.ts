import { type Command, InvalidArgumentError } from 'commander';
import { Countersign } from '../../client/countersign.ts';
import { type Registration, registerTools } from '../../mcp/register-tools.ts';
import { serveProxy, servePurchasing } from '../../mcp/stdio.ts';
import { startUpstream, type Upstream } from '../../mcp/upstream.ts';
import { examples, print, table } from '../output.ts';

function clientFor(role: 'agent' | 'admin'): Countersign {
  const { COUNTERSIGN_URL: url, COUNTERSIGN_KEY: key = '' } = process.env;
  // The server would refuse a wrong role too, but only at the first call, where a person may never see it.
  if (!key.trim().startsWith(`cs_${role}_`)) throw new Error(`Set COUNTERSIGN_KEY to an ${role} key (cs_${role}_…).`);
  if (!url) throw new Error("Set COUNTERSIGN_URL to the server's address, such as http://localhost:8420.");
  return new Countersign({ url, key });
}

/** The other server keeps its own settings and tokens, and gets none of ours, under whatever name. */
function environmentForChild(): Record<string, string> {
  const variables = Object.entries(process.env as Record<string, string>);
  const isOurs = (name: string, value: string): boolean =>
    /^COUNTERSIGN_/i.test(name) || /cs_[a-z]+_[0-9a-f]{48}/.test(value);
  return Object.fromEntries(variables.filter(([name, value]) => !isOurs(name, value)));
}

async function withUpstream(
  words: string[],
  name: string | undefined,
  work: (upstream: Upstream) => Promise<void>,
): Promise<void> {
  const [command = '', ...args] = words;
  const upstream = await startUpstream({ command, args, name, env: environmentForChild() });
  await work(upstream).finally(() => upstream.client.close());
}

function serverName(typed: string): string {
  if (!/^[\w.-]{1,60}$/.test(typed)) throw new InvalidArgumentError('Use up to 60 letters, digits and _ . -');
  return typed;
}

function upstreamCommand(parent: Command, name: string, description: string): Command {
  return parent
    .command(name)
    .description(description)
    .usage('[options] -- <command...>')
    .argument('<command...>', 'what starts the other MCP server on stdio')
    .option(
      '--name <name>',
      "goes before each tool's name in the registry (default: the server's own name)",
      serverName,
    );
}

function describeRegistrations(server: string, registrations: Registration[]): string {
  const rows = registrations.map(({ tool, claimsReadOnly, change, registered }) => [
    tool,
    claimsReadOnly ? 'only reads' : 'may write',
    registered?.effect ?? 'always refused',
    change,
  ]);
  const candidates = registrations.filter(
    ({ claimsReadOnly, registered }) => claimsReadOnly && registered?.effect === 'write',
  );
  const advice = `A write waits for a person. If you agree that these only read, run this again with:
  --read ${candidates.map(({ tool }) => tool).join(',')}`;
  return [
    table(['Tool', 'Server says', 'Registered as', 'Change'], rows, 'The server has no tools.'),
    `Each is in the registry as ${server}:<tool>. To change one, see "countersign tools --help".`,
    ...(candidates.length > 0 ? [advice] : []),
  ].join('\n\n');
}

export function define(command: Command): void {
  command
    .description(
      'Serve the purchase tools on stdio. COUNTERSIGN_URL names the server and COUNTERSIGN_KEY is an agent key.',
    )
    .action(() => servePurchasing(clientFor('agent')));

  upstreamCommand(command, 'proxy', "put the action gate in front of another MCP server's tools, with an agent key")
    .option('--run-in-test', 'run tools for a test agent too')
    .action((words, { name, runInTest = false }) => {
      const client = clientFor('agent');
      return withUpstream(words, name, (upstream) => serveProxy(client, upstream, runInTest));
    });

  upstreamCommand(command, 'register', "register another MCP server's tools as writes that ask, with an admin key")
    .option('--read <tools>', 'tools that only read and so never ask, separated by commas', (list) => list.split(','))
    .option('--json', 'print JSON')
    .action((words, options) => {
      const admin = clientFor('admin');
      return withUpstream(words, options.name, async (upstream) => {
        const tools = await registerTools(admin, upstream, options.read ?? []);
        print(options, { server: upstream.name, tools }, () => describeRegistrations(upstream.name, tools));
      });
    });

  examples(
    command,
    'mcp register --name files --read read_text_file,list_directory -- mcp-server-filesystem ~/notes',
    'mcp proxy --name files -- mcp-server-filesystem ~/notes',
  );
}
