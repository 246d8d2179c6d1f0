import assert from 'node:assert/strict';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { canonicalJson } from '../../src/kernel/digest.ts';
import { verifyInclusion } from '../../src/proof/inclusion.ts';

const toHex = (base64: string) => Buffer.from(base64, 'base64').toString('hex');

function checkInclusion(file: string) {
  const cases = readFileSync(file, 'utf8').trim().split('\n');
  for (const { file: name, leafIdx, treeSize, leafHash, proof, root, wantErr } of cases.map((line) =>
    JSON.parse(line),
  )) {
    const claim = { index: leafIdx, size: treeSize, leafHash: toHex(leafHash), rootHash: toHex(root) };
    assert.equal(verifyInclusion({ ...claim, path: (proof ?? []).map(toHex) }), !wantErr, `RFC 6962 case ${name}`);
  }
  return cases.length;
}

function checkCanonicalJson(folder: string) {
  const names = readdirSync(join(folder, 'input'));
  assert.ok(names.length > 0, `${folder} has no cases`);
  for (const name of names) {
    const [input, output] = ['input', 'output'].map((side) => readFileSync(join(folder, side, name), 'utf8'));
    assert.equal(canonicalJson(JSON.parse(input)), output, `RFC 8785 case ${name}`);
  }
  return names.length;
}

/** Holds the proof verifier and canonical JSON to the published test vectors. Throws on a miss. */
export function checkVectors(sharedFolder: string): string {
  const inclusion = checkInclusion(join(sharedFolder, 'vectors/rfc6962/inclusion.jsonl'));
  const canonical = checkCanonicalJson(join(sharedFolder, 'vectors/rfc8785'));
  return `${inclusion} RFC 6962 inclusion cases and ${canonical} RFC 8785 cases pass.`;
}
