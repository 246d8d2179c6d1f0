import { chmodSync, copyFileSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { createLocalJWKSet, decodeProtectedHeader, jwtVerify } from 'jose';
import t from 'tap';
import { reviewToken } from '../../src/approvals/review-link.ts';
import { heartbeat } from '../../src/deployment/heartbeat.ts';
import { openKeyring } from '../../src/deployment/open-keyring.ts';
import { rotateSigningKey, settleSigningKey } from '../../src/deployment/rotate-signing-key.ts';
import { nodeLifeSeconds } from '../../src/deployment/store.ts';
import { createKeysFile, newSigningKey, readKeysFile } from '../../src/signing/keys-file.ts';
import { ok } from '../support/api.ts';
import { runCli } from '../support/cli.ts';
import { startServer } from '../support/server.ts';
import { pens, startWorld } from '../support/world.ts';

async function receiptFrom(api) {
  const { id } = ok(await api.post('/v1/orders', pens(1)));
  return ok(await api.get(`/v1/orders/${id}/receipt`)).receipt;
}

const signerAt = async (api) => decodeProtectedHeader(await receiptFrom(api)).kid;

/** A node on another machine, with its own copy of the keys file. */
async function startDistantNode(t, world) {
  const keysFile = `${world.services.config.keysFile}.distant`;
  const copyKeys = () => copyFileSync(world.services.config.keysFile, keysFile);
  copyKeys();
  const env = { COUNTERSIGN_KEYS_FILE: keysFile };
  const node = await startServer(t, { deployment: world.deployment, clock: world.clock, env });
  await node.work();
  return { ...node, keysFile, copyKeys, agent: node.api(world.agent.key) };
}

t.test('after a rotation beside a running server, all that was signed before still holds', async (t) => {
  const world = await startWorld(t, { workers: true });
  const { agent, services } = world;
  const basket = pens(10);
  const { approvalId } = (await agent.order(basket)).body;
  await world.approve(approvalId);
  const link = reviewToken(services.keyring, approvalId, world.ownerId);
  const oldReceipt = await receiptFrom(agent);
  chmodSync(services.config.keysFile, 0o640);

  const { stdout } = await runCli(['signing-key', 'rotate', '--json'], world.deployment);
  const { newestKid } = JSON.parse(stdout);
  await world.work();
  const newReceipt = await receiptFrom(agent);
  t.equal(decodeProtectedHeader(newReceipt).kid, newestKid);
  t.not(decodeProtectedHeader(oldReceipt).kid, newestKid);

  const jwks = ok(await world.api().get('/.well-known/jwks.json'));
  for (const receipt of [oldReceipt, newReceipt]) await t.resolves(jwtVerify(receipt, createLocalJWKSet(jwks)));
  t.notOk(jwks.keys.some((key) => 'd' in key));
  t.match(await agent.order({ ...basket, approvalId }), { status: 201 });
  t.equal(reviewToken(services.keyring, approvalId, world.ownerId), link);
  t.match(
    (await world.events()).filter((event) => event.type === 'signing_key.added'),
    [{ data: { kid: newestKid } }],
  );
  t.equal(statSync(services.config.keysFile).mode & 0o777, 0o640);
  t.strictSame(
    readdirSync(services.config.dataDir).filter((name) => name.startsWith('keys')),
    ['keys.json'],
  );

  const { secret, signingKeys } = readKeysFile(services.config.keysFile);
  const tables = ['deployment', 'nodes', 'events'].map((name) => services.db.query(services.db.sql(name)));
  const stored = JSON.stringify(await Promise.all(tables));
  t.notOk([secret, ...signingKeys.map((key) => key.privateJwk.d)].some((text) => stored.includes(text)));
});

t.test('a new key signs only when every live node has it', async (t) => {
  const world = await startWorld(t);
  const distant = await startDistantNode(t, world);
  await world.work();
  const { signingKid: oldKid, newestKid } = await rotateSigningKey(world.services);
  await world.work();
  await distant.work();
  t.equal((await settleSigningKey(world.services)).waitingFor.length, 1);
  t.strictSame([await signerAt(world.agent), await signerAt(distant.agent)], [oldKid, oldKid]);
  t.not(oldKid, newestKid);

  distant.copyKeys();
  await distant.work();
  await world.work();
  t.strictSame([await signerAt(world.agent), await signerAt(distant.agent)], [newestKid, newestKid]);
  const basket = pens(10);
  const { approvalId } = (await world.agent.order(basket)).body;
  await world.approve(approvalId);
  t.match(await distant.agent.post('/v1/orders', { ...basket, approvalId }), { status: 201 });
});

t.test('a dead node delays a rotation only briefly, and cannot come back with the old file', async (t) => {
  const world = await startWorld(t);
  const dead = await startDistantNode(t, world);
  const { newestKid, waitingFor } = await rotateSigningKey(world.services);
  t.equal(waitingFor.length, 1);
  world.clock.advance(nodeLifeSeconds + 1);
  await world.work();
  t.equal(await signerAt(world.agent), newestKid);
  await t.rejects(openKeyring(world.services.db, dead.keysFile), /is out of date: it lacks the signing key/);
});

t.test('a node that has stopped delays nothing, and simultaneous rotations lose no key', async (t) => {
  const world = await startWorld(t);
  await (await startDistantNode(t, world)).stop();
  const statuses = await Promise.all([1, 2, 3].map(() => rotateSigningKey(world.services)));
  t.strictSame(
    statuses.flatMap((status) => status.waitingFor),
    [],
  );
  t.equal(world.services.keyring.jwks().keys.length, 4);
});

t.test('a missing, damaged or foreign keys file is refused, and a running node keeps its keys', async (t) => {
  const { services, agent, clock } = await startWorld(t);
  const path = services.config.keysFile;
  const text = readFileSync(path, 'utf8');
  const { d } = readKeysFile(path).signingKeys[0].privateJwk;
  const foreign = join(dirname(path), 'foreign.json');
  createKeysFile(foreign);
  const errors: string[] = [];
  const worker = heartbeat({ ...services, log: { error: (message) => errors.push(message) } as any });
  const faults: [() => void, RegExp][] = [
    [() => rmSync(path), /keys\.json is missing/],
    [() => writeFileSync(path, text.slice(0, -40)), /is damaged\. Put back a good copy of it\.$/],
    [() => writeFileSync(path, '{}'), /is damaged/],
    [() => writeFileSync(path, text.replace(d, newSigningKey().privateJwk.d)), /is damaged/],
    [() => copyFileSync(foreign, path), /belongs to another deployment/],
  ];
  for (const [spoil, refusal] of faults) {
    spoil();
    await t.rejects(openKeyring(services.db, path), refusal);
    await t.rejects(rotateSigningKey(services), refusal);
    clock.advance(nodeLifeSeconds);
    await worker.runOnce();
    t.match(errors.at(-1), refusal);
    t.ok(services.keyring.verify('receipt', await receiptFrom(agent)));
  }
});
