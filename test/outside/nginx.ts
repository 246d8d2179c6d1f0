// Runs the nginx example of docs/operating.md, with the `nginx` on PATH, in front of a real server.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { EventSourceParserStream } from 'eventsource-parser/stream';
import t from 'tap';
import { Agent, setGlobalDispatcher } from 'undici';
import { freePort } from '../bench/system/server.ts';
import { apiClient, ok } from '../support/api.ts';
import { openChat, startWithTools } from '../support/chat.ts';
import { reviewLink } from '../support/principal.ts';
import { pens } from '../support/world.ts';

const port = await freePort();
const url = `https://localhost:${port}`;
const world = await startWithTools(t, {
  env: { COUNTERSIGN_PUBLIC_URL: url, COUNTERSIGN_TRUSTED_PROXIES: '127.0.0.1' },
});

const folder = t.testdir();
const [certificate, key, configuration] = ['tls.crt', 'tls.key', 'nginx.conf'].map((name) => join(folder, name));
const selfSigned = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -addext subjectAltName=DNS:localhost';
execFileSync('openssl', [...selfSigned.split(' '), '-out', certificate, '-keyout', key], { stdio: 'ignore' });
// Calls come from a second loopback address, so that they can be told from the proxy's.
const caller = '127.0.0.2';
setGlobalDispatcher(new Agent({ localAddress: caller, connect: { ca: readFileSync(certificate), family: 4 } }));

const example = readFileSync('docs/operating.md', 'utf8')
  .match(/```nginx\n(.*?)```/s)[1]
  .replace('listen 443', `listen 127.0.0.1:${port}`)
  .replace('/etc/ssl/approvals.crt', certificate)
  .replace('/etc/ssl/private/approvals.key', key)
  .replace(':8420', `:${new URL(world.url).port}`);
const scratchPaths = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((use) => `${use}_temp_path ${use};`);
const asOneProcess = `daemon off; master_process off; user ${userInfo().username}; pid nginx.pid; events {}`;
writeFileSync(configuration, `${asOneProcess} http { access_log off; ${scratchPaths.join(' ')} ${example} }`);
const nginx = spawn('nginx', ['-p', folder, '-c', configuration, '-e', 'stderr'], { stdio: 'inherit' });
t.teardown(() => nginx.kill() && once(nginx, 'exit'));
await once(nginx, 'spawn');
while (nginx.exitCode === null && !(await fetch(`${url}/readyz`).catch(() => {}))) await setTimeout(50);

const through = (api) => apiClient(url, api.key);

t.test('an order is asked for, approved from its mailed link while the agent waits, and placed', async (t) => {
  const agent = through(world.agent);
  const order = pens(12);
  const { approvalId } = (await agent.post('/v1/orders', order)).body;
  const waiting = agent.get(`/v1/approvals/${approvalId}?wait=30`);
  const body = new URLSearchParams({ decision: 'approve', confirmation: '12' });
  await fetch(await reviewLink(world, approvalId), { method: 'POST', headers: { origin: url }, body });
  t.match(ok(await waiting), { status: 'approved' });
  t.match(await agent.post('/v1/orders', { ...order, approvalId }), { status: 201 });
});

t.test("the caller's own address counts, whatever it claims", async (t) => {
  const agent = through(await world.addAgent({ mandate: { allowedIps: ['127.0.0.3'] } }));
  const reply = await agent.post('/v1/orders', pens(1), { 'x-forwarded-for': '127.0.0.3' });
  t.match(reply.body, { code: 'ip_blocked', address: caller });
});

t.test('an event stream flows as it is written', async (t) => {
  const host = await world.addKey('host');
  const chat = await openChat(world, host);
  const headers = { authorization: `Bearer ${host.key}`, accept: 'text/event-stream' };
  const { body } = await fetch(url + chat.path, { headers, signal: AbortSignal.timeout(10_000) });
  const events = body.pipeThrough(new TextDecoderStream()).pipeThrough(new EventSourceParserStream()).values();
  await events.next();
  const { approvalId } = await chat.propose('ticket');
  t.match((await events.next()).value.data, approvalId);
  await events.return();
});

t.test("an upload may pass nginx's own limit of 1 MiB", async (t) => {
  const rows = Array.from({ length: 20_000 }, (_, at) => `S-${at},${'Long name '.repeat(10)},1.00`);
  const csv = ['sku,name,price', ...rows].join('\n');
  t.match(await through(world.admin).put('/v1/catalog', csv, { 'content-type': 'text/csv' }), { status: 200 });
});
