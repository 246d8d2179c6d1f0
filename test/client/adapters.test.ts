import * as ai6 from 'ai';
import { MockLanguageModelV3 } from 'ai/test';
import * as ai7 from 'ai7';
import { MockLanguageModelV4 } from 'ai7/test';
import t from 'tap';
import { z } from 'zod';
import { Countersign } from '../../src/client/index.ts';
import { ok } from '../support/api.ts';
import { startServer } from '../support/server.ts';
import { addAccount, pens } from '../support/world.ts';
import { vercelAi } from './frameworks/ai.ts';
import type { App, Framework } from './frameworks/framework.ts';
import { langGraph } from './frameworks/langgraph.ts';
import { openAiAgents } from './frameworks/openai-agents.ts';

const frameworks = [
  langGraph('v1'),
  langGraph('v2'),
  openAiAgents,
  vercelAi('AI SDK 6', ai6, MockLanguageModelV3, 'generateText'),
  vercelAi('AI SDK 6', ai6, MockLanguageModelV3, 'streamText'),
  vercelAi('AI SDK 7', ai7, MockLanguageModelV4, 'generateText'),
  vercelAi('AI SDK 7', ai7, MockLanguageModelV4, 'streamText'),
];

// Run on its own, a file gets 30 s, which a busy machine can take.
t.setTimeout(180_000);

const sharedServer = await startServer(t);
// Only the stories that read mail use this one, so that it need not send everyone else's first.
const mailingServer = await startServer(t);

const launch = (campaign: string) => ({ id: `call_${campaign.length}`, name: 'launch', args: { campaign } });
const read = { id: 'call_read', name: 'read_report', args: {} };
function order(quantity: number, fields = {}) {
  const { reference: _, ...args } = pens(quantity);
  return { id: `call_${quantity}_pens`, name: 'place_order', args: { ...args, ...fields } };
}

/** A new account, and an agent with the purchase tools, a tool that always asks and one that only reads. */
async function setUp(framework: Framework, agentFields = {}, server = sharedServer) {
  const account = await addAccount(server, { agent: agentFields });
  ok(await account.admin.put('/v1/tools/read_report', { title: 'Read a report', effect: 'read', risk: 'none' }));
  const ran: string[] = [];
  const prompts: string[] = [];
  function run({ campaign }) {
    ran.push(campaign);
    if (campaign === 'broken') throw new Error('The ad network is down.');
    return `Launched ${campaign}`;
  }
  const tools = [
    { name: 'launch', schema: z.object({ campaign: z.string() }), run },
    { name: 'read_report', schema: z.object({}), run: () => 'Sales are up' },
  ];
  let runs = 0;
  async function start(calls: App['calls'], options = {}) {
    const runId = `run-${++runs}`;
    const client = () => new Countersign({ url: server.url, key: account.agent.key });
    const app = () => ({ client: client(), tools, calls, runId, options, prompts });
    const step = await framework.start(app());
    const resume = (saved = step.saved, forged = false) => framework.resume(app(), saved, forged);
    return { ...step, approvalId: step.pending[0]?.approvalId, resume };
  }
  const count = async (type: string) => (await account.events()).filter((event) => event.type === type).length;
  return { ...account, ran, prompts, start, count, spent: async () => 100_000 - (await account.balance()) };
}

for (const framework of frameworks) {
  t.test(framework.name, async (t) => {
    t.test('promise 5, once: pause, restart, approve and resume run a tool once, even if resumed again', async (t) => {
      const { start, approve, ran, count } = await setUp(framework);
      const run = await start([launch('spring')]);
      t.match(run, { paused: true, pending: [{ promptMarkdown: /spring/, approvalUrl: /\/approvals\/apr_/ }] });
      t.strictSame(ran, []);

      await approve(run.approvalId);
      const racers = await Promise.all([run.resume(), run.resume()]);
      t.match(racers, [{ paused: false }, { paused: false }]);
      const told = racers.map(({ told }) => told.call_6.status ?? told.call_6);
      t.strictSame(told.sort(), ['Launched spring', 'already_ran']);
      t.match(await run.resume(), { told: { call_6: { status: 'already_ran', outcome: 'succeeded' } } });
      t.strictSame(ran, ['spring']);
      t.strictSame([await count('approval.requested'), await count('action.succeeded')], [1, 1]);
    });

    t.test('promise 5, once: a small order goes through, and a large one once after a yes', async (t) => {
      const { start, approve, spent } = await setUp(framework);
      t.match(await start([order(9)]), { paused: false, told: { call_9_pens: { status: 'placed', replayed: false } } });
      const run = await start([order(10)]);
      t.match(run, { paused: true, pending: [{ amountMinor: 1000 }] });
      t.equal(await spent(), 900);
      await approve(run.approvalId);
      t.match(await run.resume(), { told: { call_10_pens: { status: 'placed', replayed: false } } });
      t.match(await run.resume(), { told: { call_10_pens: { status: 'placed', replayed: true } } });
      t.equal(await spent(), 1900);
    });

    t.test('promise 2, an agent cannot approve: a forged or early resume runs nothing', async (t) => {
      const { start, approve, ran, spent, count } = await setUp(framework);
      const run = await start([launch('spring'), order(10)]);
      const early = await run.resume();
      t.match(early, { paused: true, pending: { length: 2 } });
      const forged = await run.resume(early.saved, true);
      const waiting = { status: 'pending_confirmation', approvalUrl: /apr_/ };
      t.match(
        forged,
        forged.paused ? { pending: { length: 2 } } : { told: { call_6: waiting, call_10_pens: waiting } },
      );
      t.strictSame([ran, await spent(), await count('approval.requested')], [[], 0, 2]);

      for (const { approvalId } of run.pending) await approve(approvalId);
      t.match(await run.resume((forged.paused ? forged : early).saved), { paused: false });
      t.strictSame([ran, await spent()], [['spring'], 1000]);
    });

    t.test('promise 4, what was shown is what runs: edited arguments run nothing', async (t) => {
      const { start, approve, ran, spent } = await setUp(framework);
      const run = await start([launch('spring'), order(10, { note: 'spring' })]);
      for (const { approvalId } of run.pending) await approve(approvalId);
      const mismatch = { status: 'refused', code: 'approval_mismatch' };
      t.match(await run.resume(run.saved.replaceAll('spring', 'winter'), true), {
        told: { call_6: mismatch, call_10_pens: mismatch },
      });
      t.strictSame([ran, await spent()], [[], 0]);
      await run.resume();
      t.strictSame([ran, await spent()], [['spring'], 1000]);
    });

    t.test('promise 6, no is final: a rejection, a withdrawal or an expiry runs nothing and asks nobody', async (t) => {
      const { start, approve, reject, admin, ran, spent, count } = await setUp(framework);
      const endings = {
        approval_rejected: (id) => reject(id),
        approval_invalid: (id) => approve(id).then(() => admin.delete(`/v1/approvals/${id}`)),
        approval_expired: (id) => approve(id),
      };
      for (const [code, end] of Object.entries(endings)) {
        const run = await start([launch('spring'), order(10)]);
        for (const { approvalId } of run.pending) await end(approvalId);
        sharedServer.clock.advance(86_400);
        const refused = { status: 'refused', code, ...(code === 'approval_rejected' && { reason: 'Not needed' }) };
        t.match(await run.resume(), { paused: false, told: { call_6: refused, call_10_pens: refused } });
      }
      t.strictSame([ran, await spent(), await count('approval.requested')], [[], 0, 6]);
    });

    t.test('of three parallel calls, only the approved one runs', async (t) => {
      const { start, approve, reject, ran } = await setUp(framework);
      const run = await start([launch('a'), launch('bb'), launch('ccc')]);
      const ids = Object.fromEntries(run.pending.map(({ params, approvalId }) => [params.campaign, approvalId]));
      t.strictSame(Object.keys(ids).sort(), ['a', 'bb', 'ccc']);
      await approve(ids.bb);
      await reject(ids.ccc);
      await run.resume(run.saved, true);
      t.strictSame(ran, ['bb']);
    });

    t.test('a call that needs nobody runs at once, in every run, and a failure is logged as one', async (t) => {
      const { start, approve, count } = await setUp(framework);
      for (const _ of [1, 2]) t.match(await start([read]), { paused: false, told: { call_read: 'Sales are up' } });
      const run = await start([launch('broken')]);
      await approve(run.approvalId);
      t.match(await run.resume(), { told: { call_6: /error|down/i } });
      const counts = await Promise.all(['allowed', 'succeeded', 'failed'].map((type) => count(`action.${type}`)));
      t.strictSame(counts, [3, 2, 1]);
    });

    t.test("a test agent's go-ahead runs a tool only if the caller opts in", async (t) => {
      const { start, approve, ran } = await setUp(framework, { test: true });
      const refrained = await start([launch('spring')]);
      await approve(refrained.approvalId);
      t.match(await refrained.resume(), { told: { call_6: { status: 'test_mode' } } });
      const optedIn = await start([launch('summer')], { runInTest: true });
      await approve(optedIn.approvalId);
      await optedIn.resume();
      t.strictSame(ran, ['summer']);
    });

    t.test('the adapter names the conversation and the reference, and the model cannot', async (t) => {
      const { start, addKey, agent, ownerId, spent } = await setUp(framework);
      const host = await addKey('host');
      const { id } = ok(await host.post('/v1/conversations', { agentId: agent.id, principalId: ownerId }));
      t.match(await start([launch('spring')], { conversationId: id }), {
        pending: [{ conversationId: id, reference: /^run-1:.*call_6$/ }],
      });
      for (const field of ['reference', 'conversationId', 'approvalId']) {
        const { told } = await start([order(1, { [field]: 'mine' })]);
        t.match(JSON.stringify(told), field);
      }
      t.equal(await spent(), 0);
    });

    t.test(
      'promise 2, an agent cannot approve: no key, signed approval or emailed link reaches the model',
      async (t) => {
        const { start, approve, agent, admin, prompts } = await setUp(framework, {}, mailingServer);
        const run = await start([
          launch('spring'),
          order(10),
          { id: 'search', name: 'search_catalog', args: { query: 'pen' } },
          { id: 'budget', name: 'get_budget', args: {} },
          { id: 'quote', name: 'quote_order', args: { currency: 'USD', items: [{ sku: 'KIT-1', quantity: 2 }] } },
        ]);
        mailingServer.smtp.messages.length = 0;
        await mailingServer.work();
        const tokens = mailingServer.smtp.messages.flatMap(({ text }) => /\/review\/(\w+)/.exec(text)?.[1] ?? []);
        await run.resume(run.saved, true);
        for (const { approvalId } of run.pending) await approve(approvalId);
        const done = await run.resume();
        t.match(done.told, {
          search: { items: [{ sku: 'PEN-1', unitPriceMinor: 100 }] },
          budget: { currency: 'USD', thresholdMinor: 1000 },
          quote: { outcome: 'approval_required', totalMinor: 1618 },
        });

        const signed = ok(await admin.get('/v1/approvals')).data.map((record) => record.signedApproval);
        t.ok(tokens.length >= 2 && signed.length === 2 && signed.every(Boolean), 'there are secrets to leak');
        const seen = [...prompts, run.saved, done.saved].join();
        t.match(prompts.join(), 'Launched spring');
        t.strictSame(
          [agent.key, '/review/', ...tokens, ...signed].filter((secret) => seen.includes(secret)),
          [],
        );
      },
    );
  });
}
