import { sizes } from '../../src/kernel/sizes.ts';
import { peakResidentBytes } from '../bench/system/memory.ts';
import { Caller } from './caller.ts';
import { holdingLock } from './faults.ts';
import { type Answers, burst, cutOff, head, keepBusy, offer, pipeline, trickle } from './flood.ts';
import { randomStream } from './random.ts';
import { buildStage, type Setting, type Stage } from './stage.ts';

const memoryCapMb = 300;
const floodSeconds = 3;

interface Trial {
  name: string;
  run(port: number): Promise<Answers>;
  /** Every status that may come, of which a refusal must. */
  allows: (number | string)[];
  capMb?: number;
}

async function openAccount(stage: Stage, caller: Caller) {
  const options = '--name Office --email owner@example.com --currency USD --threshold-minor 1000';
  const { adminKey, ownerId } = await stage.command('init', ...options.split(' '));
  await caller.ok(adminKey, 'PUT', '/v1/catalog', { items: [{ sku: 'PEN', name: 'Pen', unitPriceMinor: 1 }] });
  await caller.ok(adminKey, 'POST', '/v1/wallet/credits', { amountMinor: 1e9, reference: 'opening' });
  const agent = { name: 'Buyer', principalIds: [ownerId], mandate: { unattendedLimitMinor: null } };
  return { adminKey, agentKey: (await caller.ok(adminKey, 'POST', '/v1/agents', agent)).key };
}

/** As many copies as fit in this many bytes. */
const filled = (bytes: number, part: string) => part.repeat((bytes - 200) / part.length);

function trialsFor({ adminKey, agentKey }, capacity: number, order: (more?: string) => string): Trial[] {
  const post = (body: string) => head('POST', '/v1/orders', agentKey, body.length) + body;
  const put = (body: string) => head('PUT', '/v1/catalog', adminKey, body.length) + body;
  const withMetadata = (json: string) => order(`,"metadata":{"a":${json}}`);
  const bursts = (name: string, connections: number, request: () => string, allows: number[]): Trial => ({
    name: `${connections} × ${name}`,
    run: (port) => burst(port, connections, request()),
    allows,
  });
  const { jsonBodyBytes: small, catalogUploadBytes: large } = sizes;
  return [
    {
      name: 'ten times its capacity',
      run: (port) => offer(port, 4000, floodSeconds, 10 * capacity, order),
      allows: [201, 503],
    },
    { name: '6000 busy connections', run: (port) => keepBusy(port, 6000, floodSeconds, order), allows: [201, 503] },
    {
      name: '2000 × 200 pipelined orders',
      run: (port) => pipeline(port, 2000, 200, order),
      allows: [201, 408, 503, cutOff],
      // Node parses the whole of each read, even after its connection has been closed.
      capMb: 400,
    },
    bursts('1 MiB of text', 500, () => withMetadata(`"${filled(small, 'x')}"`), [200, 201, 503]),
    bursts('1 MiB of small values', 500, () => withMetadata(`[${filled(small, '{},1,"a",2,')}0]`), [200, 201, 503]),
    bursts('1 MiB of empty objects', 500, () => withMetadata(`[${filled(small, '{},')}0]`), [413, 503]),
    bursts('1 MiB of numbers for lines', 500, () => post(`{"items":[${filled(small, '0,')}0]}`), [400, 503]),
    bursts(
      '1 MiB of wrong lines',
      500,
      () => post(`{"items":[${filled(small, '{"quantity":0,"a":0},')}{}]}`),
      [400, 503],
    ),
    bursts('1 MiB of brackets', 500, () => post(filled(small, '[')), [400, 503]),
    bursts('2 MiB', 500, () => post(filled(2 * small, ' ')), [413]),
    bursts('50 MiB catalog of brackets', 4, () => put(`{"items":${filled(large, '[')}`), [400, 503]),
    bursts('50 MiB catalog of empty objects', 4, () => put(`{"items":[${filled(large, '{},')}{}]}`), [400, 503]),
    {
      name: '2000 × slow headers',
      run: (port) => trickle(port, 2000, 'POST /v1/orders HTTP/1.1\r\nA: '),
      allows: [408],
    },
    {
      name: '2000 × slow body',
      run: (port) => trickle(port, 2000, head('POST', '/v1/orders', agentKey, small)),
      allows: [400],
    },
  ];
}

/** An order that is sent while the database is away. */
function outagesOf(stage: Stage, order: () => string): Trial[] {
  const { cluster, proxy } = stage;
  const orders = (port: number) => burst(port, 200, order());
  const outages: Record<string, Trial['run']> = { locked: (port) => holdingLock(stage, () => orders(port)) };
  if (cluster) {
    outages.down = async (port) => {
      await cluster.crash();
      return orders(port).finally(() => cluster.start());
    };
    outages.hung = (port) => {
      proxy.state = 'hung';
      return orders(port).finally(() => Object.assign(proxy, { state: 'up' }));
    };
  }
  return Object.entries(outages).map(([how, run]) => ({ name: `200 × with the database ${how}`, run, allows: [503] }));
}

async function tryEach(stage: Stage) {
  const [node] = stage.nodes;
  const caller = new Caller(stage.nodes, randomStream(0, 'caller'));
  const keys = await openAccount(stage, caller);
  let references = 0;
  function order(more = '') {
    const body = `{"reference":"r${references++}","currency":"USD","expectedTotalMinor":1,"items":[{"sku":"PEN","quantity":1}]${more}}`;
    return head('POST', '/v1/orders', keys.agentKey, body.length) + body;
  }
  // The first round only warms the server up.
  await keepBusy(node.port, 64, floodSeconds, order);
  const capacity = Math.round((await keepBusy(node.port, 64, floodSeconds, order))[201] / floodSeconds);
  console.log(`\n${stage.database}: ${capacity} orders a second at 64 connections, with the rate limit lifted`);

  let areAllGood = true;
  for (const { name, run, allows, capMb = memoryCapMb } of [
    ...trialsFor(keys, capacity, order),
    ...outagesOf(stage, order),
  ]) {
    // A fresh process, so that the peak is this trial's own.
    await node.stop('SIGKILL');
    await node.start();
    await burst(node.port, 1, order());
    const started = performance.now();
    const answers = await run(node.port);
    const seconds = ((performance.now() - started) / 1000).toFixed(1);
    const peakMb = Math.round(peakResidentBytes(node.child.pid) / 1e6);
    const statuses = Object.keys(answers);
    const hasRecovered = 201 in (await burst(node.port, 1, order()));
    const isRefused =
      statuses.every((status) => allows.map(String).includes(status)) &&
      statuses.some((status) => !status.startsWith('2'));
    const isGood = isRefused && hasRecovered && peakMb < capMb;
    console.log(
      `  ${isGood ? 'ok    ' : 'FAILED'}  ${name}: ${JSON.stringify(answers)} in ${seconds} s, peak ${peakMb} MB`,
    );
    areAllGood &&= isGood;
  }
  return areAllGood;
}

export async function runOverload(setting: Setting) {
  const stage = await buildStage({ ...setting, nodes: 1, env: { COUNTERSIGN_LOG_LEVEL: 'info' } });
  return tryEach(stage).finally(stage.remove);
}
