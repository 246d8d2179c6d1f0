import type { ComponentChildren, VNode } from 'preact';
import type { Refusal } from '../../kernel/refusal.ts';
import { validate } from '../../kernel/validate.ts';
import { type PageQuery, pageQuery } from '../../schemas/common.ts';
import { type Column, Table } from '../../ui/components.tsx';
import { Button } from '../../ui/controls.tsx';
import type { Visit } from '../page.ts';
import { filtersOf } from './filters.tsx';
import { withQuery } from './forms.tsx';
import { useVisit } from './visit-context.ts';

export const rowsShown = 50;

export function pageAsked({ query }: Visit): PageQuery | Refusal {
  return validate(pageQuery, { limit: rowsShown, cursor: query.cursor });
}

interface ListProps<Row> {
  label: string;
  rows: Row[];
  /** On a phone the first and last share a line, and the rest follow. `false` leaves one out. */
  columns: (Column<Row> | false)[];
  /** Shown in place of a table with no rows. */
  empty?: VNode;
}

export function List<Row>({ label, rows, columns, empty }: ListProps<Row>): VNode {
  if (rows.length === 0 && empty) return empty;
  return (
    <div class="list">
      <Table label={label} rows={rows} columns={columns.filter((column) => column !== false)} />
    </div>
  );
}

/** A row's first cell: what it is, over a quieter line. */
export function Lead(props: { href?: string; under?: ComponentChildren; children: ComponentChildren }): VNode {
  const Tag = props.href ? 'a' : 'span';
  return (
    <>
      <Tag class="lead" href={props.href}>
        {props.children}
      </Tag>
      {props.under && <div class="muted small">{props.under}</div>}
    </>
  );
}

/** Names a value on a phone, where the table has no headings. */
export function Labelled({ as, children }: { as: string; children: ComponentChildren }): VNode {
  return (
    <span data-label={as} class="labelled">
      {children}
    </span>
  );
}

/** There are no page numbers, since counting the rows would cost more with every order. */
export function Pager({ nextCursor }: { nextCursor: string | null }): VNode | null {
  const visit = useVisit();
  const [path, cursor, filters] = [visit.path, visit.query.cursor, filtersOf(visit)];
  if (cursor === undefined && nextCursor === null) return null;
  return (
    <nav class="row" aria-label="Pages">
      {cursor !== undefined && (
        <Button compact href={withQuery(path, filters)}>
          First page
        </Button>
      )}
      {nextCursor !== null && (
        <Button compact rel="next" href={withQuery(path, { ...filters, cursor: nextCursor })}>
          Next page
        </Button>
      )}
    </nav>
  );
}
