import { Readable } from 'node:stream';
import fc from 'fast-check';
import { exportJWK, generateKeyPair, SignJWT } from 'jose';
import t from 'tap';
import { Fault } from '../../src/proof/checkpoints.ts';
import { verifyExport } from '../../src/proof/verify-export.ts';
import { naiveRoot } from '../support/naive-tree.ts';

// These exports come from jose and a naive tree, so the verifier is held to the format and not to our own writer.

const seeded = { seed: 9, numRuns: 300 };
const { publicKey, privateKey } = await generateKeyPair('ES256');
const jwks = { keys: [{ ...(await exportJWK(publicKey)), kid: 'first' }] };

function checkpointOf(
  events: string[],
  { accountId = 'acc_1', typ = 'countersign-checkpoint+jwt', key = privateKey } = {},
) {
  return new SignJWT({ accountId, size: events.length, rootHash: naiveRoot(events) })
    .setProtectedHeader({ alg: 'ES256', typ, kid: 'first' })
    .setIssuedAt(1_800_000_000)
    .sign(key);
}

async function linesOf(events: string[], options?) {
  return [...events, JSON.stringify({ checkpoint: await checkpointOf(events, options) })];
}

const fileOf = (lines: string[]) => Buffer.from(`${lines.join('\n')}\n`);

/** The fault's words, or undefined. Any other error fails the test. */
function faultIn(chunks: Buffer | Iterable<Buffer>, since?: string[]) {
  return verifyExport(Readable.from(chunks), { jwks, since }).then(
    () => undefined,
    (error) => (error instanceof Fault ? error.message : Promise.reject(error)),
  );
}

const events = Array.from({ length: 11 }, (_, seq) =>
  JSON.stringify({ data: { note: 'crème \ufffd \u2028 🖊', totalMinor: 100 + seq }, seq, type: 'order.placed' }),
);
const lines = await linesOf(events);
const file = fileOf(lines);

t.test('an export verifies however its bytes are split, with or without its last line end', async (t) => {
  t.strictSame(await verifyExport(Readable.from(file.subarray(0, -1)), { jwks }), {
    accountId: 'acc_1',
    size: 11,
    rootHash: naiveRoot(events),
    signedAt: '2027-01-15T08:00:00.000Z',
  });
  const property = fc.asyncProperty(fc.array(fc.nat(file.length), { maxLength: 40, size: 'max' }), async (cuts) => {
    const edges = [0, ...cuts.sort((a, b) => a - b), file.length];
    return (await faultIn(edges.slice(1).map((end, at) => file.subarray(edges[at], end)))) === undefined;
  });
  await t.resolves(fc.assert(property, { ...seeded, numRuns: 100 }));
});

t.test(
  'promise 9, history is provable: every removed, repeated or swapped line, and every cut, is caught',
  async (t) => {
    const variants = lines.flatMap((line, at) => [
      fileOf(lines.toSpliced(at, 1)),
      ...[...lines.keys(), lines.length].map((place) => fileOf(lines.toSpliced(place, 0, line))),
      ...lines.slice(0, at).map((other, place) => fileOf(lines.with(place, line).with(at, other))),
    ]);
    for (let length = 0; length < file.length - 1; length++) variants.push(file.subarray(0, length));
    const missed = [];
    for (const variant of variants) if (!(await faultIn(variant))) missed.push(String(variant));
    t.strictSame(missed, []);
  },
);

t.test('promise 9, history is provable: a changed, added or removed byte is caught anywhere', async (t) => {
  const edits = fc.tuple(fc.nat(file.length - 2), fc.nat(1), fc.uint8Array({ maxLength: 1 }));
  const property = fc.asyncProperty(edits, async ([at, removed, added]) => {
    const edited = Buffer.concat([file.subarray(0, at), added, file.subarray(at + removed)]);
    return edited.equals(file) || (await faultIn(edited)) !== undefined;
  });
  await t.resolves(fc.assert(property, { ...seeded, numRuns: 1500 }));

  const spareBits = Buffer.from(file);
  spareBits[file.length - 4]++;
  t.match(await faultIn(spareBits), /signature/, "in the unused bits of the signature's last character");
  const at = file.indexOf('\ufffd');
  const undecodable = Buffer.concat([file.subarray(0, at), Buffer.of(0xff), file.subarray(at + 3)]);
  t.match(await faultIn(undecodable), 'Line 1 is not UTF-8', 'in a byte that would decode to the same text');
});

t.test('the fault is named', async (t) => {
  const { privateKey: key } = await generateKeyPair('ES256');
  const named: [string[], string][] = [
    [lines.toSpliced(4, 1), 'Line 5 holds event 5, where event 4 belongs. An event was removed or moved.'],
    [
      lines.toSpliced(4, 0, lines[3]),
      'Line 5 holds event 3, where event 4 belongs. An event was inserted or repeated.',
    ],
    [lines.with(4, lines[4].replace('104', '4')), 'An event from 0 to 10 was edited'],
    [lines.toSpliced(10, 1), 'The log has 10 events, but its checkpoint covers 11. The last ones were removed.'],
    [lines.toSpliced(11, 0, '{"seq":11}'), 'Some were added.'],
    [events, 'The file ends after line 11 with no checkpoint.'],
    [[...lines, '{"seq":11}'], 'Line 13 follows the checkpoint'],
    [lines.with(2, lines[2].slice(0, 20)), 'Line 3 is not JSON.'],
    [lines.with(2, 'null'), 'Line 3 is neither an event nor a checkpoint.'],
    [lines.with(11, lines[11].replace('{', '{"totalMinor":1,')), 'Line 12 is neither an event nor a checkpoint.'],
    [lines.map((line) => `${line}\r`), "converted the file's line endings"],
    [await linesOf(events, { key }), "The signature of the export's checkpoint does not verify."],
    [await linesOf(events, { typ: 'countersign-receipt+jwt' }), 'does not verify.'],
  ];
  for (const [variant, words] of named) t.match(await faultIn(fileOf(variant)), words, words);
});

t.test('promise 9, history is provable: a rewrite by the key holder shows against an earlier checkpoint', async (t) => {
  const kept = await Promise.all([8, 3, 11].map((size) => checkpointOf(events.slice(0, size))));
  t.equal(await faultIn(file, kept), undefined);

  const rewritten = fileOf(await linesOf(events.with(5, events[5].replace('105', '5'))));
  t.equal(await faultIn(rewritten), undefined, 'by itself it is sound');
  t.match(await faultIn(rewritten, kept), 'History was rewritten: events 3 to 7 are not those that the checkpoint of');
  t.match(await faultIn(fileOf(await linesOf(events.slice(0, 6))), kept), /History was cut.*8 events.*only 6/);
  t.match(await faultIn(file, [await checkpointOf(events, { accountId: 'acc_2' })]), /account acc_1.*acc_2/);
  t.match(await faultIn(file, [`${kept[0]}x`]), 'The signature of an earlier checkpoint');
});

t.test('any other file gets a fault, and an endless line gets it early', async (t) => {
  const junk = fc.oneof(
    fc.uint8Array().map((bytes) => Buffer.from(bytes)),
    fc
      .array(
        fc.oneof(
          fc.json(),
          fc.constantFrom(...lines),
          fc.jsonValue().map((checkpoint) => JSON.stringify({ checkpoint })),
        ),
      )
      .map(fileOf),
  );
  await t.resolves(
    fc.assert(
      fc.asyncProperty(junk, async (bytes) => (await faultIn(bytes)) !== undefined),
      seeded,
    ),
  );
  function* endless() {
    for (;;) yield Buffer.alloc(65_536, 'x');
  }
  t.match(await faultIn(endless()), 'over 8 MiB');
});
