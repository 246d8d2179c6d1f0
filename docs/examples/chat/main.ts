// A host: the app that shows the chat and relays its user's decisions.
//   COUNTERSIGN_ADMIN_KEY=… npx tsx docs/examples/chat/main.ts
import { randomUUID } from 'node:crypto';
import { EventEmitter, on } from 'node:events';
import { readFileSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { Router } from '@koa/router';
import { type ApprovalView, Countersign } from 'countersign/client';
import Koa from 'koa';
import MarkdownIt from 'markdown-it';
import { takeTurn, tools } from './assistant.ts';

const url = process.env.COUNTERSIGN_URL ?? 'http://localhost:8420';
const admin = new Countersign({ url, key: process.env.COUNTERSIGN_ADMIN_KEY ?? '' });

// An owner does this once. A real host is given only its host key, and an assistant only its agent key.
for (const [name, settings] of Object.entries(tools)) await admin.tools.register(name, settings);
const principalId = (await admin.people.list()).data.find(({ roles }) => roles.includes('approver'))?.id ?? '';
const assistant = await admin.agents.create({ name: 'Marketing assistant', principalIds: [principalId] });
const agent = new Countersign({ url, key: assistant.key });
const host = new Countersign({ url, key: (await admin.keys.create({ role: 'host', name: 'Example chat' })).key });
const { id: conversationId } = await host.conversations.create({ agentId: assistant.id, principalId });

const markdown = new MarkdownIt();
const changes = new EventEmitter();
const messages: { from: 'person' | 'assistant'; text: string }[] = [];
let pending: ApprovalView[] = [];

function say(from: 'person' | 'assistant', text: string): void {
  messages.push({ from, text });
  changes.emit('change');
}

async function respond(): Promise<void> {
  // Decisions wait until the person has seen everything that this turn proposes.
  await host.conversations.setTurn(conversationId, true);
  say('assistant', 'I have three things to do for that. Each needs your approval.');
  say('assistant', await takeTurn(agent, conversationId, () => host.conversations.setTurn(conversationId, false)));
}

async function* screens(): AsyncGenerator<string> {
  const updates = on(changes, 'change');
  try {
    do {
      const cards = pending.map(({ approvalId, title, promptMarkdown }) => ({
        approvalId,
        title,
        html: markdown.render(promptMarkdown),
      }));
      yield `data: ${JSON.stringify({ messages, cards })}\n\n`;
    } while (await updates.next());
  } finally {
    await updates.return?.();
  }
}

// The unguessable path stands in for your own sign-in, which must prove that the visitor is this principal.
const home = `/${randomUUID()}/`;
const router = new Router()
  .get(home, (ctx) => {
    ctx.body = readFileSync(new URL('page.html', import.meta.url), 'utf8');
  })
  .get(`${home}screens`, (ctx) => {
    ctx.type = 'text/event-stream';
    ctx.body = Readable.from(screens());
  })
  .post(`${home}press`, async (ctx) => {
    const { approvalId, decision } = (await json(ctx.req)) as { approvalId: string; decision: 'approve' | 'reject' };
    await host.approvals.decide(approvalId, { decision }).catch((error) => say('assistant', error.message));
    ctx.status = 204;
  })
  .post(`${home}send`, async (ctx) => {
    const reply = (await json(ctx.req)) as { text: string; approvalIds: string[] };
    say('person', reply.text);
    // Countersign, not the model, says whether the words are a yes.
    if (reply.approvalIds.length === 0) respond().catch((error) => say('assistant', error.message));
    else if ((await host.conversations.reply(conversationId, reply)).needsButton)
      say('assistant', 'Please use the buttons for these.');
    ctx.status = 204;
  });

const app = new Koa().use(router.routes());
// A closed tab ends its stream early, which is no fault.
app.on('error', (error) => error.code === 'ERR_STREAM_PREMATURE_CLOSE' || console.error(error));
const server = app.listen(0, '127.0.0.1', () => {
  console.log(`Open http://localhost:${(server.address() as AddressInfo).port}${home}`);
});

for await (const conversation of host.conversations.watch(conversationId)) {
  pending = conversation.turnRunning ? [] : conversation.pendingApprovals;
  changes.emit('change');
}
