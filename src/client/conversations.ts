import { EventSourceParserStream } from 'eventsource-parser/stream';
import type { ConversationView, NewConversation, ReplyResult, TypedReply } from '../schemas/conversations.ts';
import { CountersignError } from './errors.ts';
import { backOff, type CallOptions, path, type Transport } from './transport.ts';

// Three missed heartbeats: the connection has died without closing.
const silenceMs = 45_000;

/** For a host: the trusted app that has signed the principal in and shows the chat. */
export class Conversations {
  constructor(private readonly http: Transport) {}

  create(conversation: NewConversation, options?: CallOptions): Promise<ConversationView> {
    return this.http.json('POST', '/v1/conversations', { ...options, json: conversation });
  }

  get(id: string, options?: CallOptions): Promise<ConversationView> {
    return this.http.json('GET', path`/v1/conversations/${id}`, options);
  }

  /** Records that the model has read outside content. The agent may call it too. */
  taint(id: string, source: string, options?: CallOptions): Promise<ConversationView> {
    const call = { ...options, json: { source }, repeatable: true };
    return this.http.json('POST', path`/v1/conversations/${id}/taint`, call);
  }

  /** Holds decisions off while a response is being generated. */
  setTurn(id: string, running: boolean, options?: CallOptions): Promise<ConversationView> {
    return this.http.json('PUT', path`/v1/conversations/${id}/turn`, { ...options, json: { running } });
  }

  /** Relays what the person typed under the approvals that they saw. */
  reply(id: string, reply: TypedReply, options?: CallOptions): Promise<ReplyResult> {
    return this.http.json('POST', path`/v1/conversations/${id}/replies`, { ...options, json: reply });
  }

  /** Yields the conversation now and after each change. Once connected, it reconnects until it is refused or aborted. */
  async *watch(id: string, { signal }: CallOptions = {}): AsyncGenerator<ConversationView> {
    let latest: string | undefined;
    for (let failures = 0; ; failures++) {
      try {
        for await (const data of this.events(id, signal)) {
          failures = 0;
          if (data === latest) continue;
          latest = data;
          yield JSON.parse(data);
        }
      } catch (error) {
        signal?.throwIfAborted();
        if (latest === undefined || (error instanceof CountersignError && !error.retryable)) throw error;
      }
      await backOff(failures, signal);
    }
  }

  private async *events(id: string, signal?: AbortSignal): AsyncGenerator<string> {
    const body = await this.http.stream(path`/v1/conversations/${id}`, { accept: 'text/event-stream', signal });
    const silence = new AbortController();
    const timer = setTimeout(() => silence.abort(), silenceMs);
    const parser = new EventSourceParserStream({ onComment: () => timer.refresh() });
    try {
      const text = body.pipeThrough(new TextDecoderStream(), { signal: silence.signal });
      for await (const { event, data } of text.pipeThrough(parser)) {
        timer.refresh();
        if (event === 'conversation') yield data;
      }
    } finally {
      clearTimeout(timer);
    }
  }
}
