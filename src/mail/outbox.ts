import type { Books } from '../db/books.ts';
import { Table } from '../db/table.ts';
import { newId } from '../kernel/ids.ts';
import type { Instant } from '../kernel/time.ts';

/** Names a mail and holds no body or token: those are made when it is sent. */
export interface OutboxRow {
  id: string;
  accountId: string;
  kind: string;
  personId: string;
  /** What the mail is about, such as an approval's id. */
  subjectId: string;
  /** `dropped` means that there was nothing left to say when it came due. */
  status: 'queued' | 'sent' | 'failed' | 'dropped';
  attempts: number;
  firstDueAt: Instant;
  /** Moves on after a failed attempt, and while a node is sending it. */
  dueAt: Instant;
  /** Null unless the latest attempt failed. */
  lastError: string | null;
  createdAt: Instant;
  sentAt: Instant | null;
}

export const outbox = new Table<OutboxRow>({
  name: 'outbox',
  primaryKey: ['id'],
  columns: {
    id: 'text',
    accountId: 'text',
    kind: 'text',
    personId: 'text',
    subjectId: 'text',
    status: 'text',
    attempts: 'integer',
    firstDueAt: 'text',
    dueAt: 'text',
    lastError: 'text',
    createdAt: 'text',
    sentAt: 'text',
  },
  mutable: ['status', 'attempts', 'dueAt', 'lastError', 'sentAt'],
  housekeeping: true,
});

export const mailById = outbox.lookup({ by: ['id'] });
export const mailAbout = outbox.lookup({ by: ['subjectId'] });

export const mailTopic = 'mail';

export function queueMail(
  books: Books,
  mail: Pick<OutboxRow, 'kind' | 'personId' | 'subjectId'>,
  dueAt: Instant = books.now,
): void {
  books.put(outbox, {
    id: newId('mail'),
    accountId: books.accountId,
    status: 'queued',
    attempts: 0,
    firstDueAt: dueAt,
    dueAt,
    lastError: null,
    createdAt: books.now,
    sentAt: null,
    ...mail,
  });
  books.wake(mailTopic);
}
