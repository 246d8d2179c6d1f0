import { agentById } from '../accounts/store.ts';
import { type Approval, pendingInConversation } from '../approvals/store.ts';
import { conversationTopic, recordAbout, save } from '../approvals/transition.ts';
import { approvalView } from '../approvals/view.ts';
import type { Books } from '../db/books.ts';
import { newId } from '../kernel/ids.ts';
import type { Caller } from '../kernel/origin.ts';
import { invalidField, notFound, type Refusal } from '../kernel/refusal.ts';
import { addSeconds, type Instant } from '../kernel/time.ts';
import type { ConversationView, NewConversation } from '../schemas/conversations.ts';
import { withTaint } from './assess-call.ts';
import { type Conversation, conversationById, conversations } from './store.ts';

// A host that crashes in mid-turn must not hold decisions off for ever.
const turnSeconds = 60;

export async function openConversation(
  books: Books,
  caller: Caller,
  { agentId, principalId }: NewConversation,
): Promise<Conversation | Refusal> {
  const agent = await books.own(agentById.of(agentId));
  if (!agent) return notFound('agent');
  if (!agent.principalIds.includes(principalId))
    return invalidField('principalId', "This is not one of the agent's principals.");
  const id = newId('cnv');
  const seq = books.record('conversation.opened', { conversationId: id, agentId, principalId }, { test: agent.test });
  const { accountId, now } = books;
  return books.put(conversations, {
    id,
    accountId,
    seq,
    hostId: caller.keyId,
    agentId,
    principalId,
    tainted: false,
    turnEndsAt: null,
    createdAt: now,
  });
}

/** A conversation belongs to the host that opened it and to its agent. */
export async function findConversation(
  books: Books,
  caller: Caller,
  conversationId: string,
): Promise<Conversation | Refusal> {
  const conversation = await books.one(conversationById.of(conversationId));
  const isTheirs = conversation && (conversation.hostId === caller.keyId || conversation.agentId === caller.actor);
  return isTheirs ? conversation : notFound('conversation');
}

/** In arrival order. An order may name any conversation, so only the conversation's own agent's count. */
export async function pendingApprovalsOf(books: Books, { id, agentId }: Conversation): Promise<Approval[]> {
  const pending = await books.all(pendingInConversation.of(id));
  return pending
    .filter((approval) => approval.agentId === agentId && approval.expiresAt > books.now)
    .sort((a, b) => a.seq - b.seq);
}

export function isTurnRunning({ turnEndsAt }: Conversation, now: Instant): boolean {
  return turnEndsAt !== null && now < turnEndsAt;
}

export async function conversationView(
  books: Books,
  conversation: Conversation,
  publicUrl: string,
): Promise<ConversationView> {
  const { id, agentId, principalId, tainted, createdAt } = conversation;
  const pendingApprovals = (await pendingApprovalsOf(books, conversation)).map((approval) =>
    approvalView(approval, publicUrl, books.now),
  );
  return {
    id,
    agentId,
    principalId,
    tainted,
    turnRunning: isTurnRunning(conversation, books.now),
    pendingApprovals,
    createdAt,
  };
}

async function change(
  books: Books,
  conversation: Conversation,
  type: string,
  data: Record<string, unknown>,
): Promise<Conversation> {
  const agent = await books.one(agentById.of(conversation.agentId));
  books.record(type, { conversationId: conversation.id, ...data }, { test: agent?.test });
  books.wake(conversationTopic(conversation.id));
  return books.put(conversations, conversation);
}

export function setTurn(books: Books, conversation: Conversation, running: boolean): Promise<Conversation> {
  const turnEndsAt = running ? addSeconds(books.now, turnSeconds) : null;
  return change(books, { ...conversation, turnEndsAt }, 'conversation.turn_set', { running });
}

/** Taint lasts as long as the conversation, because what the model has read does. */
export async function taintConversation(
  books: Books,
  conversation: Conversation,
  source: string,
): Promise<Conversation> {
  const tainted = await change(books, { ...conversation, tainted: true }, 'conversation.tainted', { source });
  for (const approval of await pendingApprovalsOf(books, conversation)) {
    if (approval.kind !== 'action' || approval.triggers.includes('tainted')) continue;
    recordAbout(books, approval, 'approval.tainted', { conversationId: conversation.id });
    save(books, { ...approval, subject: withTaint(approval.subject), triggers: [...approval.triggers, 'tainted'] });
  }
  return tainted;
}
