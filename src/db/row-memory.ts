import type { Write } from './engine.ts';
import type { AnyRow, Lookup, Table } from './table.ts';

// Rows are not measured one by one. They can hold no more than the text that has crossed the connection.
const mostCharacters = 4_000_000;

export interface Version {
  /** Changes whenever another connection commits. */
  dataVersion: number;
}

/** Copies of stored rows, by their identity, for the tables that are marked `remembered`. */
export class RowMemory {
  private readonly tables = new Map<Table<AnyRow>, Map<string, AnyRow>>();
  private characters = 0;
  private version: number | undefined;

  constructor(readonly versionLookup: Lookup<Version>) {}

  recall(lookup: Lookup<AnyRow>, parts: string[]): AnyRow {
    return lookup.isByIdentity ? this.tables.get(lookup.table)?.get(lookup.of(...parts).key) : undefined;
  }

  keep({ table, verb, rows }: Write): void {
    const { remembered } = table.spec;
    if (!remembered) return;
    const kept = this.tables.get(table) ?? new Map();
    this.tables.set(table, kept);
    for (const row of rows) {
      if (verb !== 'remove' && (remembered === true || remembered(row))) kept.set(table.identityOf(row), row);
      else kept.delete(table.identityOf(row));
    }
  }

  /** Whether the rows still hold. If not, they are forgotten. */
  holdsAt({ dataVersion }: Version): boolean {
    if (dataVersion === this.version) return true;
    this.forget();
    this.version = dataVersion;
    return false;
  }

  count(characters: number): void {
    this.characters += characters;
    if (this.characters > mostCharacters) this.forget();
  }

  forget(): void {
    this.tables.clear();
    this.characters = 0;
    // A new connection counts its versions afresh.
    this.version = undefined;
  }
}
