import type { ComponentChildren, VNode } from 'preact';
import { visibleText } from '../kernel/visible-text.ts';

export type Tone = 'neutral' | 'good' | 'warn' | 'bad' | 'info';

interface Parent {
  children?: ComponentChildren;
}

/** Someone else's text: nothing in it is invisible, and its direction cannot reorder what is around it. */
export function Text({ children }: { children: string }): VNode {
  return <bdi>{visibleText(children)}</bdi>;
}

interface CardProps extends Parent {
  title?: ComponentChildren;
  /** Shown across from the title. */
  aside?: ComponentChildren;
  id?: string;
}

export function Card({ title, aside, id, children }: CardProps): VNode {
  return (
    <section class="card" id={id}>
      {title && (
        <div class="row apart">
          <h2>{title}</h2>
          {aside}
        </div>
      )}
      {children}
    </section>
  );
}

export function Badge({ tone = 'neutral', children }: Parent & { tone?: Tone }): VNode {
  return <span class={`badge ${tone}`}>{children}</span>;
}

export function Notice({ tone = 'info', title, children }: Parent & { tone?: Tone; title?: ComponentChildren }): VNode {
  return (
    <div class={`notice ${tone}`} role={tone === 'bad' ? 'alert' : undefined}>
      {title && <strong>{title}</strong>}
      {children && <div>{children}</div>}
    </div>
  );
}

/** The children say what to do next. */
export function Empty({ title, children }: Parent & { title: string }): VNode {
  return (
    <div class="empty">
      <strong>{title}</strong>
      <div>{children}</div>
    </div>
  );
}

export type Fact = [label: string, value: ComponentChildren];

/** A fact whose value is null, undefined or false is left out. */
function statedFacts(facts: Fact[]): Fact[] {
  return facts.filter(([, value]) => value !== null && value !== undefined && value !== false);
}

export function Facts({ facts }: { facts: Fact[] }): VNode {
  return (
    <dl class="facts">
      {statedFacts(facts).map(([label, value]) => (
        <div>
          <dt>{label}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export interface Column<Row> {
  heading: string;
  cell(row: Row): ComponentChildren;
  /** Aligns it to the right. */
  number?: boolean;
  /** For a column of buttons, whose heading only a screen reader needs. */
  unseenHeading?: boolean;
}

interface TableProps<Row> {
  /** Names the table for a screen reader. */
  label: string;
  columns: Column<Row>[];
  rows: Row[];
  /** The rows of `tfoot`. */
  footer?: ComponentChildren;
}

export function Table<Row>({ label, columns, rows, footer }: TableProps<Row>): VNode {
  const align = ({ number }: Column<Row>): string | undefined => (number ? 'number' : undefined);
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll a wide table
    <section class="table" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {columns.map((column) => (
              <th scope="col" class={align(column)}>
                {column.unseenHeading ? <span class="unseen">{column.heading}</span> : column.heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr>
              {columns.map((column) => (
                <td class={align(column)}>{column.cell(row)}</td>
              ))}
            </tr>
          ))}
        </tbody>
        {footer && <tfoot>{footer}</tfoot>}
      </table>
    </section>
  );
}
