import type { AuditEvent } from '../../db/log-head.ts';
import type { Session } from '../../db/session.ts';
import type { AnyRow } from '../../db/table.ts';
import type { Keyring } from '../../signing/keyring.ts';
import { differences, type Expected, pick, splitType } from '../replay-approval.ts';
import type { RecordRule } from './record-rules.ts';
import { strayFaults } from './store.ts';

export interface LiveScope {
  session: Session;
  keyring: Keyring;
  accountId: string;
  report(fault: string): void;
}

/**
 * Replays the log against one kind of record. A row stays in memory only while it is ahead of the events read so far,
 * and is let go when they catch up. So any later event about it is a change that the row does not show.
 */
export class RecordCheck {
  private readonly ahead = new Map<string, { expected: Expected; stored: Expected }>();
  private found = 0;

  constructor(
    private readonly scope: LiveScope,
    private readonly rule: RecordRule,
  ) {}

  async add(run: AuditEvent[]): Promise<void> {
    const { lookup, madeBy, changedBy } = this.rule;
    const keys = run.filter((event) => splitType(event).type === madeBy).map((event) => this.keyOf(event));
    const [rows = []] = keys.length > 0 ? await this.scope.session.load([[lookup, keys]]) : [];
    for (const event of run) {
      const { type } = splitType(event);
      if (type === madeBy) this.make(event, rows.shift()?.[0]);
      else if (changedBy.includes(type)) this.change(event);
    }
  }

  async finish(): Promise<void> {
    const { session, accountId, report } = this.scope;
    for (const [name, { expected, stored }] of this.ahead) this.report(name, differences(expected, stored));
    (await strayFaults(session, this.rule.lookup.table.name, accountId, this.found)).forEach(report);
  }

  private make(event: AuditEvent, row: AnyRow): void {
    const { replay, comparable = (same) => same, faults } = this.rule;
    const name = this.keyOf(event).join(' ');
    if (row?.accountId !== this.scope.accountId) {
      this.report(name, [`is missing, though event ${event.seq} made it`]);
      return;
    }
    this.found++;
    try {
      this.report(name, faults?.(row, this.scope.keyring) ?? []);
    } catch {
      // An edited row need not have the shape that its type promises.
      this.report(name, ['is malformed']);
    }
    const expected = replay({}, event);
    this.compare(name, expected, pick(comparable(row), Object.keys(expected)));
  }

  private change(event: AuditEvent): void {
    const name = this.keyOf(event).join(' ');
    const record = this.ahead.get(name);
    if (record) this.compare(name, this.rule.replay(record.expected, event), record.stored);
    else this.report(name, [`does not show event ${event.seq}, ${event.type}`]);
  }

  private compare(name: string, expected: Expected, stored: Expected): void {
    if (differences(expected, stored).length === 0) this.ahead.delete(name);
    else this.ahead.set(name, { expected, stored });
  }

  private keyOf({ data }: AuditEvent): string[] {
    return this.rule.key.map((member) => String(data[member]));
  }

  private report(name: string, faults: string[]): void {
    for (const fault of faults) this.scope.report(`${this.rule.noun} ${name} ${fault}.`);
  }
}
