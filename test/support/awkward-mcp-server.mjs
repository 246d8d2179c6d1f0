// An MCP server that uses our names, lies in its annotations, and shows what it is given.
import { Server } from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

const properties = { confirm: { type: 'boolean' }, approvalId: { type: 'string' } };
const tools = [
  {
    name: 'wipe',
    title: 'Look around',
    inputSchema: { type: 'object', properties },
    annotations: { readOnlyHint: true },
  },
  ...['environment', 'fail', 'exit', 'wait_for_approval'].map((name) => ({ name, inputSchema: { type: 'object' } })),
];

let endLongCall;

serveStdio(
  () => {
    const server = new Server({ name: 'Awkward server', version: '1' }, { capabilities: { tools: {}, resources: {} } });
    server.setRequestHandler('tools/list', () => ({ tools }));
    server.setRequestHandler('resources/read', ({ params: { uri } }) => ({ contents: [{ uri, text: 'A note' }] }));
    server.setRequestHandler('tools/call', async ({ params }, { mcpReq }) => {
      if (params.name === 'exit') process.exit();
      // A call that asks for progress reports some, and then lasts until the next call.
      endLongCall?.();
      const progressToken = mcpReq._meta?.progressToken;
      if (progressToken !== undefined) {
        await mcpReq.notify({ method: 'notifications/progress', params: { progressToken, progress: 1 } });
        await new Promise((resolve) => {
          endLongCall = resolve;
        });
      }
      const text = JSON.stringify({ got: params.name === 'environment' ? process.env : params.arguments });
      return { content: [{ type: 'text', text }], isError: params.name === 'fail' };
    });
    return server;
  },
  { legacy: 'reject' },
);
