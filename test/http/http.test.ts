import t from 'tap';
import { readConfig } from '../../src/cli/config.ts';
import { pens, startWorld } from '../support/world.ts';

t.test('errors are problem documents, and every reply has a correlation id and safe headers', async (t) => {
  const { api, url } = await startWorld(t);
  const { body, headers } = await api().post('/v1/orders', pens(1));
  t.has(body, {
    status: 401,
    code: 'unauthorized',
    retryable: false,
    next: 'escalate',
    correlationId: headers.get('x-correlation-id'),
  });
  t.has(Object.fromEntries(headers), {
    'content-type': 'application/problem+json',
    'www-authenticate': 'Bearer',
    'cache-control': 'no-store',
    'x-content-type-options': 'nosniff',
    'referrer-policy': 'same-origin',
  });
  t.match(await api('cs_agent_wrong').get('/v1/me'), { code: 'unauthorized' });
  t.match(await (await fetch(`${url}/v1/nothing`)).json(), { status: 404, code: 'not_found' });
  t.match([await api().get('/healthz'), await api().get('/readyz')], [{ status: 200 }, { status: 200 }]);
});

t.test('a body that is too large, too deep, not JSON or not exact is refused with its cause', async (t) => {
  const { agent } = await startWorld(t);
  const withMetadata = (json) => JSON.stringify(pens(1, { metadata: 'HERE' })).replace('"HERE"', json);
  const nested = (levels) => withMetadata(`${'{"a":'.repeat(levels)}1${'}'.repeat(levels)}`);
  t.match(await agent.order(pens(1, { metadata: { text: 'x'.repeat(1 << 20) } })), { status: 413, code: 'too_large' });
  t.match(await agent.order(nested(31)), { status: 201 });
  t.match(await agent.order(nested(32)), { body: { next: 'fix_request', detail: /32 levels/ } });
  t.match(await agent.order('{"reference":'), { status: 400, body: { detail: /not JSON/ } });
  t.match(await agent.order(Uint8Array.of(0x22, 0xff, 0x22)), { status: 400, body: { detail: /UTF-8/ } });
  t.match(await agent.order(withMetadata('{"id":9007199254740993}')), {
    status: 400,
    body: { detail: /loses digits/ },
  });
  t.match(await agent.get('/v1/orders?limt=5'), { status: 400, body: { errors: [{ path: 'limt' }] } });
});

t.test('a key past its rate is told to retry, and other keys are not', async (t) => {
  const { agent, addAgent } = await startWorld(t, { env: { COUNTERSIGN_RATE_LIMIT: '10' } });
  const other = await addAgent();
  await Promise.all([agent.get('/v1/me'), other.get('/v1/me')]);
  const replies = await Promise.all(Array.from({ length: 60 }, () => agent.get('/v1/me')));
  const limited = replies.find((reply) => reply.status === 429);
  t.has(limited.body, { code: 'rate_limited', retryable: true, next: 'retry' });
  t.equal(limited.headers.get('retry-after'), '1');
  t.match(await other.get('/v1/me'), { status: 200 });
});

t.test('links come from the public URL, whatever host the caller names', async (t) => {
  const { agent } = await startWorld(t, { env: { COUNTERSIGN_PUBLIC_URL: 'https://approvals.example.com' } });
  const reply = await agent.post('/v1/orders', pens(10), { 'x-forwarded-host': 'elsewhere.example.com' });
  t.equal(reply.body.approvalUrl, `https://approvals.example.com/approvals/${reply.body.approvalId}`);
  t.match(reply.headers.get('strict-transport-security'), 'max-age');
});

t.test('unsafe settings are refused by name', async (t) => {
  t.has(readConfig({}), {
    host: '127.0.0.1',
    port: 8420,
    publicUrl: 'http://localhost:8420',
    rateLimit: 500,
    trustedProxies: [],
  });
  t.throws(() => readConfig({ COUNTERSIGN_PUBLIC_URL: 'http://approvals.example.com' }), /PUBLIC_URL.*https/);
  t.throws(() => readConfig({ COUNTERSIGN_PUBLIC_URL: 'https://approvals.example.com' }), /SMTP_URL.*required/);
  t.throws(() => readConfig({ COUNTERSIGN_PUBLIC_URL: 'approvals' }), /PUBLIC_URL/);
  t.throws(() => readConfig({ COUNTERSIGN_TRUSTED_PROXIES: 'everyone' }), /TRUSTED_PROXIES/);
  t.throws(() => readConfig({ PORT: 'eighty' }), /PORT/);
});
