import type { ComponentChildren, VNode } from 'preact';
import { useContext, useId } from 'preact/hooks';
import { given } from '../../db/paging.ts';
import { CsrfField } from '../../signin/signed-in.tsx';
import { Button } from '../../ui/controls.tsx';
import { AttemptContext } from './inputs.tsx';
import { useVisit } from './visit-context.ts';

export function withQuery(path: string, query: Record<string, string | number | undefined>): string {
  const fields = new URLSearchParams(given(query) as Record<string, string>);
  return fields.size > 0 ? `${path}?${fields}` : path;
}

interface PostFormProps {
  /** One of the page's own forms. */
  name: string;
  /** What it acts on, where a page lists several things. */
  target?: string;
  query?: Record<string, string | undefined>;
  upload?: boolean;
  children: ComponentChildren;
}

export function PostForm({ name, target, query = {}, upload, children }: PostFormProps): VNode {
  const visit = useVisit();
  const attempt = useContext(AttemptContext);
  const action = withQuery(`${visit.path}/${name}`, query);
  return (
    <form class="stack" method="post" action={action} enctype={upload ? 'multipart/form-data' : undefined}>
      <CsrfField signedIn={visit} />
      {target !== undefined && <input type="hidden" name="target" value={target} />}
      <AttemptContext.Provider value={attempt?.form === name ? attempt : undefined}>{children}</AttemptContext.Provider>
    </form>
  );
}

export function Submit({ children }: { children: string }): VNode {
  return (
    <div class="row">
      <Button kind="primary">{children}</Button>
    </div>
  );
}

interface ConfirmProps extends PostFormProps {
  /** The button's word, such as "Revoke". */
  verb: string;
  /** What the verb acts on. */
  thing: ComponentChildren;
  /** Shows the thing on the button too. Otherwise only a screen reader hears it. */
  spelt?: boolean;
  compact?: boolean;
}

/** Asks before something that cannot be undone. A popover needs no script. */
export function Confirm({ verb, thing, spelt, compact, children, ...form }: ConfirmProps): VNode {
  const id = useId();
  return (
    <>
      <Button type="button" compact={compact} popovertarget={id}>
        <span>
          {verb} <span class={spelt ? undefined : 'unseen'}>{thing}</span>
        </span>
      </Button>
      <div class="confirm" id={id} popover="auto" role="dialog" aria-labelledby={`${id}-title`}>
        <PostForm {...form}>
          <h2 id={`${id}-title`}>
            {verb} {thing}?
          </h2>
          <p>{children}</p>
          <div class="row">
            <Button kind="danger">{verb}</Button>
            <Button type="button" popovertarget={id} popovertargetaction="hide">
              Cancel
            </Button>
          </div>
        </PostForm>
      </div>
    </>
  );
}
