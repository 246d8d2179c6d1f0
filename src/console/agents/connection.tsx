import type { VNode } from 'preact';
import type { AgentWithKey } from '../../schemas/agents.ts';
import { Card } from '../../ui/components.tsx';
import type { Screen, Visit } from '../page.ts';
import { Copyable, ShownOnce } from '../parts/values.tsx';

export function McpCard({ publicUrl, agentKey }: { publicUrl: string; agentKey: string }): VNode {
  const server = { type: 'http', url: `${publicUrl}/mcp`, headers: { Authorization: `Bearer ${agentKey}` } };
  return (
    <Card title="Connect an MCP client">
      <p>Add this to the client’s configuration. It gets tools to search, quote and order, and none to approve.</p>
      <Copyable>{JSON.stringify({ mcpServers: { countersign: server } }, null, 2)}</Copyable>
    </Card>
  );
}

export function agentKeyScreen({ services }: Visit, agent: AgentWithKey): Screen {
  return {
    title: 'The agent’s key',
    back: [`/console/agents/${agent.id}`, agent.name],
    body: (
      <div class="stack narrow">
        <ShownOnce secret={agent.key}>
          The agent sends it as <code>Authorization: Bearer …</code>. It can order and ask, and can never approve.
        </ShownOnce>
        <McpCard publicUrl={services.config.publicUrl} agentKey={agent.key} />
      </div>
    ),
  };
}
