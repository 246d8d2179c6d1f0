import type { Knex } from 'knex';
import type { Engine, Write } from './engine.ts';
import type { RowMemory } from './row-memory.ts';
import { type KeysByLookup, Session } from './session.ts';
import { textLength } from './statements.ts';
import type { AnyRow, Want } from './table.ts';

/** A write transaction that gives the same answers as any other, and skips the loads that its memory can answer. */
export class RememberingSession extends Session {
  private isMemoryChecked = false;

  constructor(
    engine: Engine,
    sql: Knex,
    connection: unknown,
    private readonly memory: RowMemory,
  ) {
    super(engine, sql, connection);
  }

  override guess<Row>({ lookup, parts }: Want<Row>): Row | undefined {
    return this.memory.recall(lookup, parts);
  }

  override async load(keysByLookup: KeysByLookup): Promise<AnyRow[][][]> {
    const { memory } = this;
    const recalled = keysByLookup.map(([lookup, keys]) => keys.map((parts) => memory.recall(lookup, parts)));
    const missing: KeysByLookup = keysByLookup.map(([lookup, keys], group) => [
      lookup,
      keys.filter((_, position) => !recalled[group]?.[position]),
    ]);
    // The lock keeps other connections out until the commit, so one look is enough. It shares the first load's trip.
    const found = await super.load(this.isMemoryChecked ? missing : [...missing, [memory.versionLookup, [[]]]]);
    if (!this.isMemoryChecked) {
      this.isMemoryChecked = true;
      const isStale = !memory.holdsAt(found.pop()?.[0]?.[0]);
      if (isStale && recalled.some((rows) => rows.some(Boolean))) return this.load(keysByLookup);
    }
    return keysByLookup.map(([{ table, spec }], group) => {
      const loaded = found[group] as AnyRow[][];
      if (!spec.only) for (const rows of loaded) memory.keep({ table, verb: 'put', rows });
      let next = 0;
      return (recalled[group] as AnyRow[]).map((row) => (row ? [row] : (loaded[next++] as AnyRow[])));
    });
  }

  override flush(writes: Write[]): Promise<void> {
    for (const write of writes) this.memory.keep(write);
    return super.flush(writes);
  }

  override async run(sql: string, parameters: unknown[] = []): Promise<Record<string, unknown>[]> {
    const rows = await super.run(sql, parameters);
    this.memory.count(textLength(parameters) + textLength(Object.values(rows[0] ?? {})));
    return rows;
  }
}
