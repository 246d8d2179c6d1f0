import {
  type CallToolRequest,
  type CallToolResult,
  CLIENT_CAPABILITIES_META_KEY,
  type ClientCapabilities,
  type InputRequiredResult,
  inputRequired,
  ProtocolError,
  ProtocolErrorCode,
  Server,
  type ServerCapabilities,
  type ServerContext,
} from '@modelcontextprotocol/server';
import type { ApprovalView } from '../schemas/approvals.ts';
import { isIdShaped } from './confirmation.ts';
import type { Answer, Attempt, Toolbox } from './toolbox.ts';

export const serverInfo = { name: 'countersign', version: '1' };

// Clients give up on a call at 60 s, and the resumed call needs time too.
const decisionWaitSeconds = 30;

export interface ServerSettings {
  era: 'modern' | 'legacy';
  /** What an older client declared when it began, where another server instance heard it. */
  clientOpensUrls?: boolean;
  capabilities?: ServerCapabilities;
}

export function opensUrls(capabilities: unknown): boolean {
  return Boolean((capabilities as ClientCapabilities | undefined)?.elicitation?.url);
}

function invitation({ summary, approvalUrl }: ApprovalView): { message: string; url: string } {
  return { message: `Approval needed: ${summary}`, url: approvalUrl };
}

/** Only a wait. Whatever ends it, the gate is asked again and gives the answer. */
async function waitForDecision({ approvals }: Toolbox, approvalId: string, signal: AbortSignal): Promise<void> {
  await approvals.get(approvalId, { wait: decisionWaitSeconds, signal }).catch(() => {});
}

/** Before 2026 the server asks while the call is open. The reply may reach another node, so nothing depends on it. */
async function inviteOlderClient(toolbox: Toolbox, approval: ApprovalView, { mcpReq }: ServerContext): Promise<void> {
  const over = new AbortController();
  const end = (): void => over.abort();
  const signal = AbortSignal.any([mcpReq.signal, over.signal]);
  const params = { mode: 'url' as const, elicitationId: approval.approvalId, ...invitation(approval) };
  mcpReq
    .send({ method: 'elicitation/create', params }, { signal })
    .then(({ action }) => action === 'accept' || end(), end);
  await waitForDecision(toolbox, approval.approvalId, signal);
  end();
}

function attemptOf({ mcpReq }: ServerContext, approvalId?: string): Attempt {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return { signal: mcpReq.signal, approvalId };
  const onProgress: Attempt['onProgress'] = (progress) =>
    void mcpReq.notify({ method: 'notifications/progress', params: { ...progress, progressToken } }).catch(() => {});
  return { signal: mcpReq.signal, approvalId, onProgress };
}

async function callTool(
  toolbox: Toolbox,
  { name, arguments: input = {} }: CallToolRequest['params'],
  context: ServerContext,
  { era, clientOpensUrls }: ServerSettings,
): Promise<CallToolResult | InputRequiredResult> {
  const { mcpReq } = context;
  function attempt(approvalId?: string): Promise<Answer> {
    mcpReq.signal.throwIfAborted();
    const answer = toolbox.call(name, input, attemptOf(context, approvalId));
    if (!answer) throw new ProtocolError(ProtocolErrorCode.InvalidParams, `There is no tool named ${name}.`);
    return answer;
  }

  // The state needs no signature: it is an approval's id, which decides nothing. "Accept" means only "I opened it".
  const shownId = mcpReq.requestState();
  if (isIdShaped(shownId)) {
    const reply = mcpReq.inputResponses?.approval as { action?: string } | undefined;
    if (reply?.action === 'accept') await waitForDecision(toolbox, shownId, mcpReq.signal);
    return (await attempt(shownId)).result;
  }

  const { result, awaiting } = await attempt();
  if (!awaiting || !clientOpensUrls) return result;
  if (era === 'modern') {
    const inputRequests = { approval: inputRequired.elicitUrl(invitation(awaiting)) };
    return inputRequired({ inputRequests, requestState: awaiting.approvalId });
  }
  await inviteOlderClient(toolbox, awaiting, context);
  return (await attempt(awaiting.approvalId)).result;
}

export function createServer(toolbox: Toolbox, settings: ServerSettings): Server {
  const capabilities = { tools: {}, ...settings.capabilities };
  const server = new Server(serverInfo, { capabilities, instructions: toolbox.instructions });
  server.setRequestHandler('tools/list', async () => ({ tools: await toolbox.list() }));
  server.setRequestHandler('tools/call', ({ params }, context) => {
    const envelope = context.mcpReq.envelope as Record<string, unknown> | undefined;
    const declared = envelope?.[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities();
    const clientOpensUrls = settings.clientOpensUrls || opensUrls(declared);
    return callTool(toolbox, params, context, { ...settings, clientOpensUrls });
  });
  return server;
}
