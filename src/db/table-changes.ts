import type { Write } from './engine.ts';
import type { AnyRow, Table } from './table.ts';

export type Change = 'put' | 'remove';

/** The key and the columns that differ. Undefined if one became null, which in an amendment means "unchanged". */
function amendment({ spec }: Table<AnyRow>, stored: AnyRow, row: AnyRow): AnyRow {
  const changed: AnyRow = {};
  for (const name of spec.primaryKey) changed[name] = row[name];
  for (const name of spec.mutable ?? []) {
    if (row[name] === stored[name]) continue;
    if (row[name] === null) return undefined;
    changed[name] = row[name];
  }
  return changed;
}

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
    const amended: AnyRow[] = [];
    const whole = [...this.appended];
    for (const [identity, row] of this.put) {
      const stored = this.stored.get(identity);
      const changed = stored && amendment(table, stored, row);
      (changed ? amended : whole).push(changed ?? row);
    }
    const writes: Write[] = [
      { table, verb: 'remove', rows: [...this.remove.values()] },
      { table, verb: 'amend', rows: amended },
      { table, verb: 'put', rows: whole },
    ];
    return writes.filter(({ rows }) => rows.length > 0);
  }
}
