import type { Worker } from '../db/worker.ts';
import { addSeconds, hourSeconds } from '../kernel/time.ts';
import { shorten } from '../kernel/visible-text.ts';
import type { Services } from '../services.ts';
import { mailTopic, type OutboxRow, outbox } from './outbox.ts';
import { type Message, openTransport } from './transport.ts';

/** Writes one kind of mail as it is sent. Undefined drops it, as for a reminder of something decided since. */
export type Composer = (mail: OutboxRow) => Promise<Message | undefined>;

const mailsPerRound = 20;
// A claim lapses after this, so that another node takes over from one that died.
const claimSeconds = 120;
// Waits double from two seconds up to an hour, so these attempts span about a day.
const maxAttempts = 34;

export function mailSender({ db, clock, config, log }: Services, composers: Record<string, Composer>): Worker {
  const transport = openTransport(config, log);

  async function claimDue(): Promise<OutboxRow[]> {
    const now = clock.now();
    const isDue = db.sql.raw("status = 'queued' and due_at <= ?", [now]);
    if ((await db.query(db.sql(outbox.name).select('id').where(isDue).limit(1))).length === 0) return [];
    return db.transaction(async (session) => {
      const due = await session.rows(outbox, (query) => {
        query.where(isDue).orderBy('dueAt').limit(mailsPerRound);
        return db.engine.name === 'postgres' ? query.forUpdate().skipLocked() : query;
      });
      const rows = due.map((mail) => ({ ...mail, attempts: mail.attempts + 1, dueAt: addSeconds(now, claimSeconds) }));
      await session.flush([{ table: outbox, verb: 'put', rows }]);
      return rows;
    });
  }

  async function attempt(mail: OutboxRow): Promise<OutboxRow> {
    try {
      const message = await (composers[mail.kind] as Composer)(mail);
      if (!message) return { ...mail, status: 'dropped' };
      await transport.send(mail, message);
      return { ...mail, status: 'sent', sentAt: clock.now(), lastError: null };
    } catch (error) {
      const lastError = shorten(String((error as Error).message), 300);
      log.warn({ mailId: mail.id, attempts: mail.attempts, cause: lastError }, 'mail was not sent');
      const dueAt = addSeconds(clock.now(), Math.min(2 ** mail.attempts, hourSeconds));
      return { ...mail, status: mail.attempts < maxAttempts ? 'queued' : 'failed', dueAt, lastError };
    }
  }

  return {
    name: 'mail',
    topics: [mailTopic],
    idleMs: 1000,
    async runOnce() {
      const claimed = await claimDue();
      if (claimed.length === 0) return false;
      const rows = await Promise.all(claimed.map(attempt));
      await db.transaction((session) => session.flush([{ table: outbox, verb: 'put', rows }]));
      return true;
    },
    close: () => transport.close(),
  };
}
