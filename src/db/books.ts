import type { Origin } from '../kernel/origin.ts';
import type { Instant } from '../kernel/time.ts';
import type { Batch } from './batch.ts';
import type { AuditEvent, LogHead } from './log-head.ts';
import type { Session } from './session.ts';
import type { Table, Want } from './table.ts';

/** One account's part of a batch. */
export interface AccountTurn {
  head: LogHead;
  now: Instant;
  events: AuditEvent[];
}

export interface EventOptions {
  /** Events that follow from an approval keep the id of the call that opened it. */
  correlationId?: string;
  /** A test agent's events are named `test.…`. */
  test?: boolean;
  actor?: string;
}

/**
 * What a use case reads and writes while it holds its account's lock. Reads see what earlier requests in the batch
 * did. Writes stay in memory until the writer flushes them, and are kept even if the use case then refuses.
 */
export class Books {
  readonly accountId: string;
  readonly now: Instant;
  private hasChanged = false;
  private hasRecorded = false;

  constructor(
    private readonly batch: Batch,
    private readonly account: AccountTurn,
    readonly origin: Origin,
  ) {
    this.accountId = origin.accountId;
    this.now = account.now;
  }

  /** Loads many keys in one statement, for `loaded` to read. */
  load(wants: Want[]): Promise<void> {
    return this.batch.load(wants);
  }

  loaded<Row>(want: Want<Row>): Row | undefined {
    const rows = this.batch.peek(want);
    if (!rows) throw new Error(`A row of ${want.lookup.table.name} was read before it was loaded`);
    return rows[0];
  }

  one<Row>(want: Want<Row>): Promise<Row | undefined> {
    const rows = this.batch.peek(want);
    return rows ? Promise.resolve(rows[0]) : this.batch.load([want]).then(() => this.loaded(want));
  }

  /** As `one`, but another account's row looks like no row. Use it for every id that a caller gave. */
  async own<Row extends { accountId: string }>(want: Want<Row>): Promise<Row | undefined> {
    const row = await this.one(want);
    return row?.accountId === this.accountId ? row : undefined;
  }

  async all<Row>(want: Want<Row>): Promise<Row[]> {
    await this.batch.load([want]);
    return [...(this.batch.peek(want) ?? [])];
  }

  /** Adds a row, or changes its mutable columns. Pass a new object: others may hold the old one. */
  put<Row>(table: Table<Row>, row: NoInfer<Row>): Row {
    this.hasChanged ||= !table.spec.housekeeping;
    this.batch.write('put', table, row);
    return row;
  }

  remove<Row>(table: Table<Row>, row: NoInfer<Row>): void {
    this.hasChanged ||= !table.spec.housekeeping;
    this.batch.write('remove', table, row);
  }

  /** For more rows than memory should hold. Loaded rows miss what it writes, so run the request with `endsBatch`. */
  async bulk<Result>(work: (session: Session) => Promise<Result>): Promise<Result> {
    // Earlier requests' changes must not land on top of it.
    await this.batch.startFlush();
    return work(await this.batch.idleSession());
  }

  /** Appends an audit event and gives its number, which also orders the row that it describes. */
  record(type: string, data: Record<string, unknown>, options: EventOptions = {}): number {
    const { head, events } = this.account;
    const seq = head.size + events.length;
    events.push({
      seq,
      type: options.test ? `test.${type}` : type,
      at: this.now,
      actor: options.actor ?? this.origin.actor,
      correlationId: options.correlationId ?? this.origin.correlationId,
      data,
    });
    this.hasRecorded = true;
    return seq;
  }

  /** After the commit, wakes whoever watches this topic, in any process. */
  wake(topic: string): void {
    this.batch.topics.add(topic);
  }

  assertAudited(): void {
    if (this.hasChanged && !this.hasRecorded) throw new Error('A change was made without an audit event');
  }
}
