import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import t from 'tap';
import { ok } from '../support/api.ts';
import { runCli } from '../support/cli.ts';
import { anySecret, connectMcp, documentedConfigurations, filesystemServer } from '../support/mcp-clients.ts';
import { startWorld } from '../support/world.ts';

const awkwardServer = [process.execPath, fileURLToPath(new URL('../support/awkward-mcp-server.mjs', import.meta.url))];
const variables = (url, { key }) => ({ COUNTERSIGN_URL: url, COUNTERSIGN_KEY: key });

t.test('promise 5, once: on the real filesystem server, reads pass and a write runs once, after a yes', async (t) => {
  const world = await startWorld(t);
  const { url, admin, approve, reject, events } = world;
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'countersign-files-')));
  t.teardown(() => rmSync(folder, { recursive: true }));
  const [note, plan] = [join(folder, 'note.txt'), join(folder, 'plan.txt')];
  writeFileSync(note, 'Buy pens');

  const ownersChoice = { title: 'Move a note', effect: 'write', risk: 'none', reversible: true };
  ok(await admin.put('/v1/tools/files:move_file', ownersChoice));
  const register = ['mcp', 'register', '--name', 'files', '--read', 'read_text_file', '--', filesystemServer, folder];
  const { code, stdout } = await runCli(register, variables(url, admin));
  t.equal(code, 0);
  t.match(stdout, /list_directory +only reads +write +added.*--read \S*list_directory/s);
  t.match(ok(await admin.get('/v1/tools/files:write_file')), { effect: 'write', reversible: false, alwaysAsk: true });
  t.match(ok(await admin.get('/v1/tools/files:move_file')), ownersChoice);

  const { proxy } = documentedConfigurations(world, folder);
  const { call, seen } = await connectMcp(t, proxy, { isOlder: true });
  for (const _ of [1, 2]) t.match(await call('read_text_file', { path: note }), { text: 'Buy pens' });
  t.match(await call('list_directory', { path: folder }), { status: 'pending_confirmation' }, 'whatever its hints say');

  const write = { path: plan, content: 'Approved plan' };
  const { approvalId, status } = await call('write_file', write);
  t.equal(status, 'pending_confirmation');
  t.strictSame(ok(await admin.get(`/v1/approvals/${approvalId}`)).params, write);
  const confirmed = { ...write, confirm: true, approvalId };
  for (const early of [write, { ...write, confirm: true }, confirmed]) {
    t.match(await call('write_file', early), { status: 'pending_confirmation', approvalId });
  }
  await approve(approvalId);
  t.match(await call('wait_for_approval', { approvalId }), { status: 'approved' });
  t.match(await call('write_file', { ...confirmed, content: 'Other' }), { code: 'approval_mismatch', isError: true });
  t.match(await call('create_directory', confirmed), { code: 'approval_mismatch' });
  t.notOk(existsSync(plan));

  let onPrompt;
  const second = await connectMcp(t, proxy, { onUrl: ({ url }) => onPrompt(url.split('/').at(-1)) });
  const racing = await Promise.all([second.call, second.call, call].map((send) => send('write_file', confirmed)));
  t.strictSame(racing.map((result) => result.status ?? 'ran').sort(), ['already_ran', 'already_ran', 'ran']);
  t.equal(readFileSync(plan, 'utf8'), 'Approved plan');
  rmSync(plan);
  t.match(await call('write_file', confirmed), { status: 'already_ran', outcome: 'succeeded' });
  t.equal((await events()).filter((event) => event.type === 'action.succeeded' && event.data.approvalId).length, 1);

  const again = await call('write_file', write);
  t.not(again.approvalId, approvalId, 'the same write later on needs a new yes');
  await reject(again.approvalId);
  t.match(await call('write_file', write), { code: 'approval_rejected' });
  t.notOk(existsSync(plan));

  onPrompt = (id) => approve(id).then(() => 'accept');
  t.match(await second.call('write_file', { path: plan, content: 'In one call' }), { text: 'Successfully wrote' });
  t.notMatch(JSON.stringify([seen, second.seen]), anySecret);
});

t.test("a server that uses our names keeps them, and never gets the agent's key", async (t) => {
  const { url, admin, agent, approve, events } = await startWorld(t);
  for (const tool of ['environment', 'fail', 'exit']) {
    ok(await admin.put(`/v1/tools/Awkward-server:${tool}`, { title: tool, effect: 'read', risk: 'none' }));
  }
  const env = { ...variables(url, agent), COPY: `Bearer ${agent.key}`, ITS_OWN_TOKEN: 'kept' };
  const { client, call, tools } = await connectMcp(t, { args: ['mcp', 'proxy', '--', ...awkwardServer], env });
  const { got } = await call('environment');
  t.equal(got.ITS_OWN_TOKEN, 'kept');
  t.notMatch(JSON.stringify(got), /COUNTERSIGN|cs_agent/);

  t.strictSame(Object.keys(tools[0].inputSchema.properties), [
    'confirm',
    'approvalId',
    'countersign_confirm',
    'countersign_approvalId',
  ]);
  const its = { confirm: true, approvalId: 'PO-17' };
  const { approvalId, message } = await call('wipe', its);
  t.match(message, /countersign_wait_for_approval.*countersign_confirm: true and countersign_approvalId/);
  t.match(ok(await admin.get(`/v1/approvals/${approvalId}`)), { params: its, triggers: ['unregistered'] });
  await approve(approvalId);
  t.match(await call('countersign_wait_for_approval', { approvalId }), { status: 'approved' });
  const ours = { countersign_confirm: true, countersign_approvalId: approvalId };
  t.match(await call('wipe', { ...its, ...ours, confirm: false }), { code: 'approval_mismatch' });
  t.strictSame((await call('wipe', { ...its, ...ours })).got, its);

  const progress = [];
  const onprogress = (report) => progress.push(call('environment').then(() => report));
  await client.callTool({ name: 'environment' }, { onprogress });
  t.match(await Promise.all(progress), [{ progress: 1 }]);
  t.match(await call('fail'), { isError: true });
  t.match((await events()).at(-1), { type: 'action.failed' });
  t.match(await client.readResource({ uri: 'note://1' }), { contents: [{ text: 'A note' }] });
  const closed = new Promise((resolve) => Object.assign(client, { onclose: resolve }));
  await t.rejects(call('exit'));
  await closed;
  t.match((await events()).slice(-2), [{ data: { tool: 'Awkward-server:exit' } }, { type: 'action.failed' }]);
});

t.test('promise 1, fail closed: nothing runs for a test agent, or while Countersign is down', async (t) => {
  const { url, admin, agent, stop } = await startWorld(t, { agent: { test: true } });
  ok(await admin.put('/v1/tools/Awkward-server:environment', { title: 'Read', effect: 'read', risk: 'none' }));
  const { call } = await connectMcp(t, { args: ['mcp', 'proxy', '--', ...awkwardServer], env: variables(url, agent) });
  t.match(await call('environment'), { status: 'test_mode', got: undefined });
  await stop();
  t.match(await call('environment'), { status: 'unreachable', isError: true, got: undefined });
});

t.test('an admin key is never used to serve a model', async (t) => {
  const result = await runCli(['mcp'], { COUNTERSIGN_KEY: 'cs_admin_0' });
  t.match(result, { code: 1, stdout: /^$/, stderr: 'Set COUNTERSIGN_KEY to an agent key' });
});
