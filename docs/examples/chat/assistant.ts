// A scripted stand-in for a model that proposes three writes in one turn. It holds the agent's key and no other.
import { type Countersign, CountersignError } from 'countersign/client';

export const tools = {
  open_support_request: {
    title: 'Open a support request',
    effect: 'write',
    risk: 'durable',
    reversible: true,
    plainYes: true,
  },
  launch_campaign: { title: 'Launch a campaign', effect: 'write', risk: 'spend', amountPath: '/budgetMinor' },
  delete_contacts: { title: 'Delete contacts', effect: 'delete', risk: 'durable', countPath: '/contactIds' },
} as const;

const calls = [
  {
    tool: 'open_support_request',
    params: { subject: 'Bounces since Monday', priority: 'normal' },
    done: 'Opened the support request',
  },
  { tool: 'launch_campaign', params: { name: 'Spring sale', budgetMinor: 25_000 }, done: 'Launched the campaign' },
  { tool: 'delete_contacts', params: { contactIds: ['c-104', 'c-233', 'c-518'] }, done: 'Deleted 3 contacts' },
] as const;

/** Calls `onProposed` once every call has been put to the person, and resolves with the end of the turn. */
export async function takeTurn(
  agent: Countersign,
  conversationId: string,
  onProposed: () => Promise<unknown>,
): Promise<string> {
  const results: Promise<string>[] = [];
  for (const { tool, params, done } of calls) {
    await new Promise<void>((proposed) => {
      const run = agent.guard(tool, () => {
        // Your real tool goes here. It is reached once, and only after a yes.
        console.log(`ran ${tool}`);
        return `${done}.`;
      });
      const result = run(params, { conversationId, onApprovalRequired: () => proposed() }).catch((error) => {
        const why = error instanceof CountersignError ? error.problem.title : String(error);
        return `Skipped “${tools[tool].title}”: ${why}.`;
      });
      results.push(result.finally(proposed));
    });
  }
  await onProposed();
  return (await Promise.all(results)).join('\n');
}
