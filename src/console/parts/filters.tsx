import type { ComponentChildren, VNode } from 'preact';
import { visibleText } from '../../kernel/visible-text.ts';
import { Button } from '../../ui/controls.tsx';
import type { Visit } from '../page.ts';
import { Input } from './inputs.tsx';
import { useVisit } from './visit-context.ts';

export function filtersOf({ query }: Visit): Record<string, string> {
  const { cursor: _, done: __, ...filters } = query;
  return filters;
}

export function isFiltered(visit: Visit): boolean {
  return Object.keys(filtersOf(visit)).length > 0;
}

export function Filter(props: { name: string; label: string; [attribute: string]: unknown }): VNode {
  return <Input {...props} value={useVisit().query[props.name]} />;
}

export function anyOf(choices: { id: string; name: string }[]): [string, string][] {
  return [['', 'Any'], ...choices.map(({ id, name }): [string, string] => [id, visibleText(name)])];
}

interface FiltersProps {
  button?: string;
  /** Filters that stay folded away until one of them is in use. */
  more?: { open: boolean; fields: ComponentChildren };
  children: ComponentChildren;
}

export function Filters({ button = 'Filter', more, children }: FiltersProps): VNode {
  const visit = useVisit();
  return (
    <search>
      <form class="stack" method="get" action={visit.path}>
        <div class="filters">
          {children}
          <div class="row">
            <Button>{button}</Button>
            {isFiltered(visit) && <a href={visit.path}>Clear</a>}
          </div>
        </div>
        {more && (
          <details class="small" open={more.open}>
            <summary>More filters</summary>
            <div class="filters">{more.fields}</div>
          </details>
        )}
      </form>
    </search>
  );
}
