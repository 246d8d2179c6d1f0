import type { Books } from '../db/books.ts';
import type { Reader } from '../db/session.ts';
import { notFound, type Refusal } from '../kernel/refusal.ts';
import type { Page } from '../schemas/common.ts';
import type { FailingMail, FailingMailQuery } from '../schemas/mail.ts';
import { mailById, mailTopic, type OutboxRow, outbox } from './outbox.ts';
import { readFailingMail } from './store.ts';

function failingView(mail: OutboxRow): FailingMail {
  const { id, kind, personId, subjectId, attempts, createdAt } = mail;
  const isRetrying = mail.status === 'queued';
  return {
    id,
    kind,
    personId,
    subjectId,
    status: isRetrying ? 'retrying' : 'failed',
    attempts,
    lastError: mail.lastError as string,
    nextAttemptAt: isRetrying ? mail.dueAt : null,
    createdAt,
  };
}

/** Mail whose latest attempt failed, newest first. */
export async function listFailingMail(
  reader: Reader,
  accountId: string,
  { limit, cursor }: FailingMailQuery,
): Promise<Page<FailingMail>> {
  const rows = await readFailingMail(reader, accountId, { limit: limit + 1, cursor });
  const data = rows.slice(0, limit).map(failingView);
  return { data, nextCursor: rows.length > limit ? (data.at(-1) as FailingMail).id : null };
}

/** Tries again now, and starts the waits between attempts afresh. */
export async function retryMail(books: Books, mailId: string): Promise<FailingMail | Refusal> {
  const mail = await books.own(mailById.of(mailId));
  if (!mail || mail.lastError === null) return notFound('failing mail');
  books.record('mail.retried', { mailId, kind: mail.kind, personId: mail.personId });
  books.wake(mailTopic);
  return failingView(books.put(outbox, { ...mail, status: 'queued', attempts: 0, dueAt: books.now }));
}
