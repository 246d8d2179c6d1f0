import { setTimeout as delay } from 'node:timers/promises';
import type { Worker } from '../db/worker.ts';
import { addSeconds, secondsBetween } from '../kernel/time.ts';
import { shorten, visibleText } from '../kernel/visible-text.ts';
import type { Services } from '../services.ts';
import { mailTopic, type OutboxRow } from './outbox.ts';
import { claimDueMail, extendClaim, longestRetrySeconds, saveMail } from './store.ts';
import { type Message, openTransport, smtpConnections } from './transport.ts';

/** Writes one kind of mail as it is sent. Undefined drops it, as for a reminder of something decided since. */
export type Composer = (mail: OutboxRow) => Promise<Message | undefined>;

// A live node keeps extending its claim, so this is how long a dead node's mail waits for another.
const claimSeconds = 15;
// Waits double from two seconds up to an hour, so these attempts span about a day.
const maxAttempts = 34;
// How long a round waits for a slow delivery before it looks for other people's mail.
const patienceMs = 100;

/** Each person's mail goes out in order, on a lane of its own, so a slow mailbox holds up nobody else. */
export function mailSender({ db, clock, config, log }: Services, composers: Record<string, Composer>): Worker {
  const transport = openTransport(config, log);
  const lanes = new Map<string, Promise<void>>();
  const claimedIds = new Set<string>();
  const unsaved: OutboxRow[] = [];
  let extendedAt = clock.now();
  let isClosing = false;

  async function attempt(mail: OutboxRow): Promise<OutboxRow> {
    const attempts = mail.attempts + 1;
    try {
      const message = await (composers[mail.kind] as Composer)(mail);
      if (!message) return { ...mail, status: 'dropped', lastError: null };
      await transport.send(mail, message);
      return { ...mail, status: 'sent', attempts, sentAt: clock.now(), lastError: null };
    } catch (error) {
      const lastError = shorten(visibleText(String((error as Error).message)), 300);
      log.warn({ mailId: mail.id, attempts, cause: lastError }, 'mail was not sent');
      const dueAt = addSeconds(clock.now(), Math.min(2 ** attempts, longestRetrySeconds));
      return { ...mail, status: attempts < maxAttempts ? 'queued' : 'failed', attempts, dueAt, lastError };
    }
  }

  async function sendInOrder(mails: OutboxRow[]): Promise<void> {
    for (const { id } of mails) claimedIds.add(id);
    // Saving a row as it was before the claim hands it back.
    for (const mail of mails) unsaved.push(isClosing ? mail : await attempt(mail));
  }

  async function openLanes(): Promise<void> {
    const morePeople = smtpConnections - lanes.size;
    if (morePeople === 0) return;
    const now = clock.now();
    const claim = {
      now,
      until: addSeconds(now, claimSeconds),
      busyPeople: [...lanes.keys()],
      morePeople,
      heldIds: [...claimedIds],
    };
    for (const [personId, mails] of await claimDueMail(db, claim)) {
      const lane = sendInOrder(mails).finally(() => lanes.delete(personId));
      lanes.set(personId, lane);
    }
  }

  async function keepClaim(): Promise<void> {
    const now = clock.now();
    if (secondsBetween(extendedAt, now) < claimSeconds / 3) return;
    if (claimedIds.size > 0) await extendClaim(db, [...claimedIds], addSeconds(now, claimSeconds));
    extendedAt = now;
  }

  /** While the database is away, outcomes wait here, so that what was sent is not sent again. */
  async function saveOutcomes(): Promise<void> {
    const rows = [...unsaved];
    if (rows.length === 0) return;
    await saveMail(db, rows);
    unsaved.splice(0, rows.length);
    for (const { id } of rows) claimedIds.delete(id);
  }

  return {
    name: 'mail',
    topics: [mailTopic],
    idleMs: 1000,
    async runOnce() {
      await saveOutcomes();
      await keepClaim();
      await openLanes();
      if (claimedIds.size === 0) return false;
      await Promise.race([Promise.all(lanes.values()), delay(patienceMs)]);
      await saveOutcomes();
      return true;
    },
    async close() {
      isClosing = true;
      await Promise.all(lanes.values());
      transport.close();
      await saveOutcomes().catch((error: unknown) => log.warn({ cause: String(error) }, 'mail may be sent twice'));
    },
  };
}
