import type { Knex } from 'knex';
import type { Engine } from './engine.ts';
import { RememberingSession } from './remembering-session.ts';
import { orUnavailable, type Reader, type Refine, Session } from './session.ts';
import type { AnyRow, Table, Want } from './table.ts';

type Work<Result> = (session: Session) => Promise<Result>;

/** Reads run on connections of their own, so they never hold up the writer. */
export class Database implements Reader {
  readonly sql: Knex;

  constructor(readonly engine: Engine) {
    this.sql = engine.readers;
  }

  query<Result = AnyRow[]>(query: Knex.QueryBuilder | Knex.Raw): Promise<Result> {
    return this.read((session) => session.query<Result>(query));
  }

  rows<Row>(table: Table<Row>, refine?: Refine): Promise<Row[]> {
    return this.read((session) => session.rows(table, refine));
  }

  one<Row>(want: Want<Row>): Promise<Row | undefined> {
    return this.read((session) => session.one(want));
  }

  /** As `one`, but another account's row looks like no row. Use it for every id that a caller gave. */
  async own<Row extends { accountId: string }>(accountId: string, want: Want<Row>): Promise<Row | undefined> {
    const row = await this.one(want);
    return row?.accountId === accountId ? row : undefined;
  }

  read<Result>(work: Work<Result>): Promise<Result> {
    return this.borrow(this.engine.readers, work);
  }

  /** Several reads of one moment. */
  snapshot<Result>(work: Work<Result>): Promise<Result> {
    return this.borrow(this.engine.readers, work, this.engine.beginSnapshot);
  }

  /** For the writer, and for housekeeping such as claiming mail. A change to an account goes through the writer. */
  transaction<Result>(work: Work<Result>): Promise<Result> {
    return this.borrow(this.engine.writers, work, this.engine.begin);
  }

  async close(): Promise<void> {
    await this.engine.readers.destroy();
    await this.engine.writers.destroy();
  }

  private async borrow<Result>(pool: Knex, work: Work<Result>, begin?: string): Promise<Result> {
    const connection = await orUnavailable<AnyRow>(this.engine, pool.client.acquireConnection());
    const memory = pool === this.engine.writers && this.engine.memory;
    const session = memory
      ? new RememberingSession(this.engine, pool, connection, memory)
      : new Session(this.engine, pool, connection);
    try {
      if (!begin) return await work(session);
      await session.run(begin);
      const result = await work(session);
      await session.run('commit');
      return result;
    } catch (error) {
      // A failed transaction leaves its connection in an unknown state, so the pool must replace it. The rollback
      // only frees the lock sooner.
      if (begin) {
        connection.__knex__disposed = 'a transaction failed';
        await session.run('rollback').catch(() => {});
      }
      throw error;
    } finally {
      await pool.client.releaseConnection(connection);
    }
  }
}
