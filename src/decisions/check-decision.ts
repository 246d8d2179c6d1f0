import type { AuditEvent } from '../db/log-head.ts';
import { Refusal } from '../kernel/refusal.ts';
import { verifyInclusion } from '../proof/inclusion.ts';
import { joinSubtrees, leafHash } from '../proof/merkle.ts';
import type { Services } from '../services.ts';
import {
  comparableApproval,
  differences,
  replayApproval,
  type SignatureState,
  signatureOf,
  subjectFaults,
} from './replay-approval.ts';
import { proveTrail, type Trail } from './trail.ts';

export interface DecisionCheck {
  signature: SignatureState;
  /** Whether each event of its trail hashes up to the log's present root. */
  isProven: boolean;
  logSize: number;
  /** Sentences on where the record differs from its events or its digest. */
  faults: string[];
}

export async function readCheckedTrail(
  services: Services,
  accountId: string,
  approvalId: string,
): Promise<(Trail & { check: DecisionCheck }) | Refusal> {
  const proven = await proveTrail(services, accountId, approvalId);
  if (proven instanceof Refusal) return proven;
  const { approval, head, proofs, omittedEvents } = proven;
  const { size } = head;
  const rootHash = joinSubtrees(head.frontier);
  const events = proofs.map(({ leaf }): AuditEvent => JSON.parse(leaf));
  const own = events.filter(({ data }) => data.approvalId === approvalId);
  const expected = own.reduce(replayApproval, {});
  const faults =
    'seq' in expected ? differences(expected, comparableApproval(approval)) : ['has no event that made it'];
  const check = {
    signature: signatureOf(services.keyring, approval),
    isProven:
      proofs.length > 0 &&
      proofs.every(({ seq, leaf, path }) =>
        verifyInclusion({ index: seq, size, leafHash: leafHash(leaf), path, rootHash }),
      ),
    logSize: size,
    faults: [...faults, ...subjectFaults(approval)].map((fault) => `The record ${fault}.`),
  };
  return { approval, events, omittedEvents, check };
}
