import type { Write } from './engine.ts';
import type { AnyRow, Table } from './table.ts';

export type Change = 'put' | 'remove';

/** One table's changes that have not been flushed, by each row's identity. */
export class TableChanges {
  readonly put = new Map<string, AnyRow>();
  readonly remove = new Map<string, AnyRow>();
  readonly appended: AnyRow[] = [];
  private readonly stored = new Map<string, AnyRow>();

  constructor(private readonly table: Table<AnyRow>) {}

  /** `previous` is the row as it was before this change, if that is known. */
  add(change: Change, identity: string, row: AnyRow, previous: AnyRow): void {
    if (previous && !this.put.has(identity)) this.stored.set(identity, previous);
    this[change === 'put' ? 'remove' : 'put'].delete(identity);
    this[change].set(identity, row);
  }

  writes(): Write[] {
    const { table } = this;
    const whole = [...this.appended];
    const amended: [stored: AnyRow, row: AnyRow][] = [];
    for (const [identity, row] of this.put) {
      const stored = this.stored.get(identity);
      if (stored) amended.push([stored, row]);
      else whole.push(row);
    }
    const columns = table.spec.mutable?.filter((name) => amended.some(([stored, row]) => row[name] !== stored[name]));
    const writes: Write[] = [
      { table, verb: 'remove', rows: [...this.remove.values()] },
      { table, verb: 'amend', rows: columns?.length ? amended.map(([, row]) => row) : [], columns },
      { table, verb: 'put', rows: whole },
    ];
    return writes.filter(({ rows }) => rows.length > 0);
  }
}
