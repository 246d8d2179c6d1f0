import type { Countersign } from '../client/countersign.ts';
import { sizes } from '../kernel/sizes.ts';
import { shorten, visibleText } from '../kernel/visible-text.ts';
import { type ToolView, toolName } from '../schemas/actions.ts';
import type { Upstream } from './upstream.ts';

export interface Registration {
  /** As the server names it. */
  tool: string;
  /** The server's own word, which is reported and never acted on. */
  claimsReadOnly: boolean;
  change: 'added' | 'changed' | 'kept' | 'unusable name';
  registered?: ToolView;
}

/**
 * Registers each new tool as an irreversible write that always asks, except those that the owner names as reads.
 * Whatever else the owner has set is kept.
 */
export async function registerTools(admin: Countersign, upstream: Upstream, reads: string[]): Promise<Registration[]> {
  const tools = await upstream.listTools();
  const unknown = reads.filter((name) => !tools.some((tool) => tool.name === name));
  if (unknown.length > 0) throw new Error(`--read: The server has no tool named ${visibleText(unknown.join(', '))}.`);
  const known = new Map<string, ToolView>();
  for await (const tool of admin.tools.list()) known.set(tool.name, tool);

  async function register(tool: string): Promise<Pick<Registration, 'change' | 'registered'>> {
    const name = upstream.registeredName(tool);
    if (!toolName.safeParse(name).success) return { change: 'unusable name' };
    const before = known.get(name);
    const isRead = reads.includes(tool);
    if (before && (!isRead || before.effect === 'read')) return { change: 'kept', registered: before };
    // Not the server's own title, with which it could dress a deletion up for the person who approves.
    const title = before?.title ?? shorten(`${tool} on ${upstream.name}`, sizes.nameCharacters);
    const risk = isRead
      ? ({ effect: 'read', risk: 'none', reversible: true, alwaysAsk: false } as const)
      : ({ effect: 'write', risk: 'durable' } as const);
    return { change: before ? 'changed' : 'added', registered: await admin.tools.register(name, { title, ...risk }) };
  }

  const registrations: Registration[] = [];
  for (const { name, annotations } of tools) {
    registrations.push({ tool: name, claimsReadOnly: annotations?.readOnlyHint === true, ...(await register(name)) });
  }
  return registrations;
}
