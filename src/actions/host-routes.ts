import { Readable } from 'node:stream';
import { agentById } from '../accounts/store.ts';
import { approvalById } from '../approvals/store.ts';
import { approvalView } from '../approvals/view.ts';
import type { Books } from '../db/books.ts';
import type { Decide, Hints } from '../db/decide-batch.ts';
import { disconnection, Lazy, type Route, route } from '../http/route.ts';
import type { Caller } from '../kernel/origin.ts';
import { Refusal } from '../kernel/refusal.ts';
import { approval, hostDecision } from '../schemas/approvals.ts';
import { byId } from '../schemas/common.ts';
import {
  type ConversationView,
  conversation,
  newConversation,
  replyResult,
  taint,
  turn,
  typedReply,
} from '../schemas/conversations.ts';
import type { Services } from '../services.ts';
import { conversationView, findConversation, openConversation, setTurn, taintConversation } from './conversations.ts';
import { pressButton, relayReply } from './decide-as-host.ts';
import { type Conversation, conversationById } from './store.ts';
import { streamConversation } from './stream-conversation.ts';

function within<Result>(
  caller: Caller,
  id: string,
  act: (books: Books, found: Conversation) => Promise<Result>,
): Decide<Result | Refusal> {
  return async (books) => {
    const found = await findConversation(books, caller, id);
    return found instanceof Refusal ? found : act(books, found);
  };
}

function buttonHints(approvalId: string): Hints {
  const want = approvalById.of(approvalId);
  return {
    wants: [want],
    thenWants(sight) {
      const found = sight.loaded(want);
      return found?.conversationId ? [conversationById.of(found.conversationId), agentById.of(found.agentId)] : [];
    },
  };
}

export function hostRoutes(services: Services): Route[] {
  const { writer, keyring, config } = services;
  const show = (books: Books, found: Conversation): Promise<ConversationView> =>
    conversationView(books, found, config.publicUrl);
  return [
    route({
      name: 'decideApproval',
      method: 'post',
      path: '/v1/approvals/:id/decision',
      summary: "Relay the principal's press of Approve or Cancel",
      roles: ['host'],
      params: byId,
      body: hostDecision,
      response: approval,
      refusals: ['already_decided', 'turn_in_progress'],
      keyCheckedByWriter: true,
      onMalformed: (caller, refusal) => writer.preview(caller, () => refusal),
      handle: ({ caller, params, body }) =>
        writer.run(
          caller,
          async (books) => {
            const decided = await pressButton(books, keyring, caller, params.id, body);
            return decided instanceof Refusal
              ? decided
              : new Lazy(() => approvalView(decided, config.publicUrl, books.now));
          },
          buttonHints(params.id),
        ),
    }),
    route({
      name: 'openConversation',
      method: 'post',
      path: '/v1/conversations',
      summary: 'Open a conversation between an agent and a signed-in principal',
      roles: ['host'],
      body: newConversation,
      statuses: [201],
      response: conversation,
      refusals: ['not_found'],
      handle: ({ caller, body }) =>
        writer.run(caller, async (books) => {
          const opened = await openConversation(books, caller, body);
          return opened instanceof Refusal ? opened : show(books, opened);
        }),
    }),
    route({
      name: 'getConversation',
      method: 'get',
      path: '/v1/conversations/:id',
      summary: 'Read a conversation and its pending approvals, or stream its changes',
      roles: ['host', 'agent'],
      params: byId,
      response: conversation,
      streams: ['text/event-stream'],
      async handle({ caller, params, ctx }) {
        const read = (): Promise<ConversationView | Refusal> => writer.preview(caller, within(caller, params.id, show));
        const view = await read();
        if (view instanceof Refusal || ctx.accepts('json', 'text/event-stream') !== 'text/event-stream') return view;
        ctx.set({ 'Content-Type': 'text/event-stream', 'X-Accel-Buffering': 'no' });
        ctx.body = Readable.from(streamConversation(services, caller, params.id, read, disconnection(ctx)));
      },
    }),
    route({
      name: 'taintConversation',
      method: 'post',
      path: '/v1/conversations/:id/taint',
      summary: 'Record that the model has read outside content',
      roles: ['host', 'agent'],
      params: byId,
      body: taint,
      response: conversation,
      handle: ({ caller, params, body }) =>
        writer.run(
          caller,
          within(caller, params.id, async (books, found) =>
            show(books, await taintConversation(books, found, body.source)),
          ),
        ),
    }),
    route({
      name: 'setTurn',
      method: 'put',
      path: '/v1/conversations/:id/turn',
      summary: 'Hold decisions off while a response is being generated',
      roles: ['host'],
      params: byId,
      body: turn,
      response: conversation,
      handle: ({ caller, params, body }) =>
        writer.run(
          caller,
          within(caller, params.id, async (books, found) => show(books, await setTurn(books, found, body.running))),
        ),
    }),
    route({
      name: 'relayReply',
      method: 'post',
      path: '/v1/conversations/:id/replies',
      summary: 'Relay what the principal typed under the approvals that they saw',
      roles: ['host'],
      params: byId,
      body: typedReply,
      response: replyResult,
      refusals: ['turn_in_progress'],
      handle: ({ caller, params, body }) =>
        writer.run(
          caller,
          within(caller, params.id, (books, found) => relayReply(books, keyring, found, body)),
        ),
    }),
  ];
}
