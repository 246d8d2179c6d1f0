import type { Write } from './engine.ts';
import type { Session } from './session.ts';
import type { AnyRow, Lookup, Table, Want } from './table.ts';
import { type Change, TableChanges } from './table-changes.ts';

/** Brings one key's loaded rows up to date with a row that has just been put or removed. */
function revise(lookup: Lookup<AnyRow>, rows: AnyRow[], row: AnyRow, verb: Change): void {
  const { table, spec } = lookup;
  const identity = table.identityOf(row);
  const at = rows.findIndex((other) => table.identityOf(other) === identity);
  if (verb === 'remove' || !lookup.admits(row)) {
    if (at >= 0) rows.splice(at, 1);
  } else if (at >= 0) {
    rows[at] = row;
  } else if (!spec.latest) {
    rows.push(row);
  } else if (rows.length === 0 || row[spec.latest] > rows[0][spec.latest]) {
    rows[0] = row;
  }
}

/** What one transaction has read and will write. A later read sees an earlier write without asking the database. */
export class Batch {
  private readonly loaded = new Map<Lookup<AnyRow>, Map<string, AnyRow[]>>();
  private readonly changes = new Map<Table<AnyRow>, TableChanges>();
  readonly topics = new Set<string>();

  private flushing: Promise<void> | undefined;

  constructor(private readonly session: Session) {}

  /** Statements must never overlap, so this is the only way to the session. It throws if the last flush failed. */
  async idleSession(): Promise<Session> {
    await this.flushing;
    return this.session;
  }

  peek<Row>({ lookup, key }: Want<Row>): Row[] | undefined {
    const rows = this.loaded.get(lookup)?.get(key);
    if (rows || !lookup.isByIdentity) return rows;
    const written = this.changes.get(lookup.table)?.put.get(key);
    return written && [written];
  }

  /** For choosing what to load, and never for deciding. */
  guess<Row>(want: Want<Row>): Row | undefined {
    return this.peek(want)?.[0] ?? this.session.guess(want);
  }

  /** One statement for all that is not loaded yet. */
  async load(wants: Want[]): Promise<void> {
    const missing = new Map<Lookup<AnyRow>, Map<string, string[]>>();
    for (const want of wants) {
      if (this.peek(want)) continue;
      if (!missing.has(want.lookup)) missing.set(want.lookup, new Map());
      missing.get(want.lookup)?.set(want.key, want.parts);
    }
    if (missing.size === 0) return;
    const groups = [...missing].sort(([a], [b]) => a.id - b.id);
    const session = await this.idleSession();
    const found = await session.load(groups.map(([lookup, keys]) => [lookup, [...keys.values()]]));
    groups.forEach(([lookup, keys], group) => {
      const lists = found[group] as AnyRow[][];
      this.remember(lookup, new Map([...keys.keys()].map((key, position) => [key, lists[position] as AnyRow[]])));
    });
  }

  write<Row>(verb: Change, table: Table<Row>, row: Row): void {
    let previous: Row | undefined;
    for (const lookup of table.lookups) {
      const rows = this.loaded.get(lookup)?.get(lookup.keyOf(row));
      if (!rows) continue;
      if (table.spec.amendable && lookup.isByIdentity) previous = rows[0];
      revise(lookup, rows, row, verb);
    }
    this.changesTo(table).add(verb, table.identityOf(row), row, previous);
  }

  /** Cheaper than `write`, for a new row that the batch will never read or change. */
  append<Row>(table: Table<Row>, row: Row): void {
    this.changesTo(table).appended.push(row);
  }

  /** Sends the changes so far, and resolves without waiting for them to be written. */
  async startFlush(): Promise<void> {
    const writes = this.writes();
    if (writes.length === 0) return;
    this.changes.clear();
    this.flushing = (await this.idleSession()).flush(writes);
    // `idleSession` reports a failure, perhaps some time later.
    this.flushing.catch(() => {});
  }

  private changesTo(table: Table<AnyRow>): TableChanges {
    let changes = this.changes.get(table);
    if (!changes) {
      changes = new TableChanges(table);
      this.changes.set(table, changes);
    }
    return changes;
  }

  /** In name order, so that the same tables always make the same prepared statement. */
  private writes(): Write[] {
    return [...this.changes].sort(([a], [b]) => (a.name < b.name ? -1 : 1)).flatMap(([, changes]) => changes.writes());
  }

  private remember(lookup: Lookup<AnyRow>, fresh: Map<string, AnyRow[]>): void {
    const changes = lookup.spec.upTo ? undefined : this.changes.get(lookup.table);
    for (const verb of ['remove', 'put'] as const) {
      for (const row of changes?.[verb].values() ?? []) {
        const rows = fresh.get(lookup.keyOf(row));
        if (rows) revise(lookup, rows, row, verb);
      }
    }
    const known = this.loaded.get(lookup);
    if (known) for (const [key, rows] of fresh) known.set(key, rows);
    else this.loaded.set(lookup, fresh);
  }
}
