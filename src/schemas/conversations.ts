import { z } from 'zod';
import { sizes } from '../kernel/sizes.ts';
import { approval } from './approvals.ts';
import { id, instant, text } from './common.ts';

export const newConversation = z.strictObject({ agentId: id, principalId: id });
export type NewConversation = z.output<typeof newConversation>;

export const conversation = z
  .object({
    id,
    ...newConversation.shape,
    tainted: z.boolean(),
    turnRunning: z.boolean(),
    pendingApprovals: z.array(approval).describe('In arrival order.'),
    createdAt: instant,
  })
  .meta({ id: 'Conversation' });
export type ConversationView = z.output<typeof conversation>;

export const taint = z.strictObject({ source: text(sizes.noteCharacters) });
export const turn = z.strictObject({ running: z.boolean() });

export const typedReply = z.strictObject({
  text: z.string(),
  approvalIds: z.array(id).max(sizes.listEntries).describe('The approvals that the person saw when they typed it.'),
});
export type TypedReply = z.output<typeof typedReply>;

export const replyResult = z.object({
  approved: z.array(id),
  needsButton: z.boolean().describe('True when approvals are still pending after this reply.'),
});
export type ReplyResult = z.output<typeof replyResult>;
