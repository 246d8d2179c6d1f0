import { hash } from 'node:crypto';
import { keyById } from '../accounts/store.ts';
import type { Books } from '../db/books.ts';
import { admit } from '../gate/admit.ts';
import { clear, settle } from '../gate/clear.ts';
import { gateHints } from '../gate/hints.ts';
import { recordRefusal } from '../gate/record-refusal.ts';
import { refuseOtherRequest, refuseRejectedReference } from '../gate/reference.ts';
import { differingFields } from '../kernel/digest.ts';
import { newId } from '../kernel/ids.ts';
import type { Caller } from '../kernel/origin.ts';
import { invalidField, notFound, Refusal } from '../kernel/refusal.ts';
import { addSeconds } from '../kernel/time.ts';
import { hasHardLimit } from '../mandates/limits.ts';
import type { ActionRequest, GoAhead } from '../schemas/actions.ts';
import type { Services } from '../services.ts';
import { assessCall } from './assess-call.ts';
import { callDigests } from './call-digests.ts';
import {
  type Action,
  actionByReference,
  actions,
  actionView,
  type Conversation,
  conversationById,
  latestConversationOfAgent,
  toolByName,
} from './store.ts';

const lostReplySeconds = 60;

export function requestAction(services: Services, caller: Caller, request: ActionRequest): Promise<GoAhead | Refusal> {
  const { reference, approvalId, conversationId } = request;
  const wants = [
    actionByReference.of(caller.actor, reference),
    toolByName.of(caller.accountId, request.tool),
    conversationId === undefined ? latestConversationOfAgent.of(caller.actor) : conversationById.of(conversationId),
  ];
  return services.writer.run(
    caller,
    async (books) => {
      const result = await decideAction(books, services, caller, request);
      return result instanceof Refusal ? recordRefusal(books, 'action', result, request) : result;
    },
    gateHints(caller, { kind: 'action', reference, approvalId, amountMinor: undefined }, wants),
  );
}

/** The action gate: its checks in the documented order, then its writes. */
async function decideAction(
  books: Books,
  services: Services,
  caller: Caller,
  request: ActionRequest,
): Promise<GoAhead | Refusal> {
  const standing = await admit(books, caller, 'action');
  if (standing instanceof Refusal) return standing;
  const { account, agent } = standing;
  const { reference, tool, params } = request;
  const conversation = await conversationOf(books, agent.id, request.conversationId);
  if (conversation instanceof Refusal) return conversation;

  const { digest, toolKey } = callDigests(request);
  const attemptHash = request.attemptId === undefined ? null : hash('sha256', request.attemptId);
  const given = await books.one(actionByReference.of(agent.id, reference));
  if (given) return repeat(books, given, request, digest, attemptHash);
  const rejected = await refuseRejectedReference(books, 'action', request);
  if (rejected) return rejected;

  const settings = (await books.one(toolByName.of(account.id, tool)))?.settings;
  const { call, amountMinor, triggers } = assessCall(
    { tool, params, toolKey },
    settings,
    conversation?.tainted ?? false,
  );
  if (settings?.amountPath && amountMinor === null && hasHardLimit(agent)) {
    const cause = `${settings.amountPath} must be a whole number of minor units, so that it can be held to the agent's limits.`;
    return invalidField('params', cause);
  }
  const marks = (): string[] => [`call ${toolKey}`];
  const needsNoClearing = settings?.effect === 'read' && request.approvalId === undefined;
  const approval = needsNoClearing
    ? null
    : await clear(books, services, standing, {
        shown: { kind: 'action', subject: call },
        reference,
        digest,
        amountMinor,
        approvalId: request.approvalId,
        triggers,
        marksToAvoid: marks,
        marksToLeave: marks,
        differences: ({ kind, subject, reference: approved }) =>
          kind === 'action'
            ? differingFields({ reference, tool, params }, { ...subject, reference: approved })
            : ['kind'],
        ttlSeconds: settings?.ttlSeconds ?? account.actionApprovalTtlSeconds,
        conversationId: conversation?.id ?? null,
        findHostId: () => liveHostOf(books, conversation),
      });
  if (approval instanceof Refusal) return approval;

  const id = newId('act');
  await settle(books, approval, id, amountMinor);
  const { id: agentId, test } = agent;
  const approvalId = approval?.id ?? null;
  const { correlationId } = approval ?? caller;
  const seq = books.record(
    'action.allowed',
    { actionId: id, agentId, reference, tool, toolKey, amountMinor, digest, approvalId },
    { correlationId, test },
  );
  // biome-ignore format: one name a line would only be longer
  const action = books.put(actions, {
    id, accountId: account.id, seq, agentId, reference, tool, toolKey, amountMinor, digest, approvalId, attemptHash,
    test, correlationId, createdAt: books.now, outcome: null,
  });
  return Object.assign(actionView(action), { proceed: true });
}

/** Otherwise an agent could step out of a tainted conversation by not naming it. */
async function conversationOf(
  books: Books,
  agentId: string,
  conversationId: string | undefined,
): Promise<Conversation | undefined | Refusal> {
  if (conversationId === undefined) {
    const hasOne = await books.one(latestConversationOfAgent.of(agentId));
    return (
      hasOne && invalidField('conversationId', 'This agent has conversations, so every action must name one of them.')
    );
  }
  const conversation = await books.one(conversationById.of(conversationId));
  return conversation?.agentId === agentId ? conversation : notFound('conversation');
}

/** Once a host's key is revoked nobody would see a request in its chat, so the principals are mailed instead. */
async function liveHostOf(books: Books, conversation: Conversation | undefined): Promise<string | null> {
  const key = conversation && (await books.one(keyById.of(conversation.hostId)));
  return key && !key.revokedAt ? key.id : null;
}

/** Only the execution that holds the attempt id can have lost the reply, so only it may hear "proceed" again. */
function repeat(
  books: Books,
  action: Action,
  request: ActionRequest,
  digest: string,
  attemptHash: string | null,
): GoAhead | Refusal {
  const changed = action.tool === request.tool ? 'params' : 'tool';
  const conflict = refuseOtherRequest(action.digest === digest ? [] : [changed], action.approvalId, request.approvalId);
  if (conflict) return conflict;
  const isSameAttempt = attemptHash !== null && attemptHash === action.attemptHash;
  const proceed =
    isSameAttempt && action.outcome === null && books.now < addSeconds(action.createdAt, lostReplySeconds);
  if (proceed)
    books.record(
      'action.resent',
      { actionId: action.id, agentId: action.agentId },
      { correlationId: action.correlationId, test: action.test },
    );
  return { ...actionView(action), proceed };
}
