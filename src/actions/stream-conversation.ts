import { conversationTopic } from '../approvals/transition.ts';
import type { Caller } from '../kernel/origin.ts';
import { Refusal } from '../kernel/refusal.ts';
import type { ConversationView } from '../schemas/conversations.ts';
import type { Services } from '../services.ts';

// Proxies cut an idle stream at 60 s. A lapsed turn, which wakes nobody, is also noticed at this pace.
const heartbeatMs = 15_000;

/** Server-sent events: the whole conversation at once and after each change, until the key is revoked. */
export async function* streamConversation(
  { signals }: Services,
  caller: Caller,
  conversationId: string,
  read: () => Promise<ConversationView | Refusal>,
  abort: AbortSignal,
): AsyncGenerator<string> {
  using watch = signals.watch([conversationTopic(conversationId), caller.keyId], abort);
  let sent = '';
  do {
    const view = await read();
    if (view instanceof Refusal) return;
    const json = JSON.stringify(view);
    yield json === sent ? ': heartbeat\n\n' : `event: conversation\ndata: ${json}\n\n`;
    sent = json;
  } while (await watch.changed(heartbeatMs));
}
