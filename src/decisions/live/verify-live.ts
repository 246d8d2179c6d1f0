import { headOf } from '../../audit/checkpoint.ts';
import { runsOfEvents } from '../../audit/export-log.ts';
import { events, lowestStoredHeight, readNodes, type StoredEvent, type TreeNode } from '../../audit/store.ts';
import type { AuditEvent, LogHead } from '../../db/log-head.ts';
import { Fault } from '../../proof/checkpoints.ts';
import { LogCheck } from '../../proof/log-check.ts';
import { joinSubtrees } from '../../proof/merkle.ts';
import { publicKeysOf } from '../../proof/verify-token.ts';
import type { Services } from '../../services.ts';
import { LedgerCheck } from './ledger-check.ts';
import { type LiveScope, RecordCheck } from './record-check.ts';
import { recordRules } from './record-rules.ts';
import { countRows } from './store.ts';

const eventsPerRun = 512;
const faultsListed = 100;

export interface LiveOptions {
  /** Checkpoints that were kept from before. */
  since?: string[];
  onProgress?(events: number, size: number): void;
}

export interface LiveReport {
  accountId: string;
  size: number;
  rootHash: string;
  /** The first hundred. */
  faults: string[];
  faultCount: number;
}

function parseEvent({ seq, type, correlationId, body }: StoredEvent): AuditEvent {
  try {
    const event = JSON.parse(body);
    if (event.seq === seq && event.type === type && event.correlationId === correlationId && event.data) return event;
  } catch {
    // Reported below, as any other edit is.
  }
  throw new Fault(`Event ${seq} was edited: its body and its columns do not agree.`);
}

/** Stored nodes serve proofs, and a difference also shows which few events were edited. */
async function checkNodes(
  { session, accountId, report }: LiveScope,
  rebuilt: Omit<TreeNode, 'accountId'>[],
): Promise<void> {
  const stored = await readNodes(session, accountId, rebuilt);
  for (const { height, position, hash } of rebuilt) {
    if (stored.some((node) => node.height === height && node.position === position && node.hash === hash)) continue;
    report(`Events ${position * 2 ** height} to ${(position + 1) * 2 ** height - 1} do not hash to their stored node.`);
    // The nodes above it differ for the same reason.
    return;
  }
}

async function checkAccount(scope: LiveScope, head: LogHead, { since, onProgress }: LiveOptions): Promise<void> {
  const { session, keyring, accountId, report } = scope;
  const { size } = head;
  const log = new LogCheck(publicKeysOf(keyring.jwks()), since);
  const checks = [...recordRules.map((rule) => new RecordCheck(scope, rule)), new LedgerCheck(scope)];
  for await (const rows of runsOfEvents(session, accountId, size, eventsPerRun)) {
    const nodes: Omit<TreeNode, 'accountId'>[] = [];
    for (const { body } of rows) {
      log.add(body, (height, position, hash) => {
        if (height >= lowestStoredHeight) nodes.push({ height, position, hash });
      });
    }
    await checkNodes(scope, nodes);
    const run = rows.map(parseEvent);
    for (const check of checks) await check.add(run);
    onProgress?.(log.size, size);
  }
  for (const check of checks) await check.finish();
  if ((await countRows(session, events.name, accountId)) > size)
    report(`There are events past the log's size of ${size}.`);
  log.finish({ accountId, size, rootHash: joinSubtrees(head.frontier) }, 'the database');
}

/** Checks one account's log, records and ledger against each other. It reads one snapshot, so servers may keep running. */
export function verifyLive(
  { db, keyring }: Services,
  accountId: string,
  options: LiveOptions = {},
): Promise<LiveReport> {
  return db.snapshot(async (session) => {
    const head = await headOf(session, accountId);
    const faults: string[] = [];
    let faultCount = 0;
    function report(fault: string): void {
      if (faultCount++ < faultsListed) faults.push(fault);
    }
    await checkAccount({ session, keyring, accountId, report }, head, options).catch((error) => {
      if (!(error instanceof Fault)) throw error;
      // What is wrong with the log itself matters most, so it comes first and is never left out.
      faults.unshift(error.message);
      faultCount++;
    });
    return { accountId, size: head.size, rootHash: joinSubtrees(head.frontier), faults, faultCount };
  });
}
