import { differingFields, digestOf } from '../kernel/digest.ts';
import { Refusal } from '../kernel/refusal.ts';
import type { TypedForm } from './typed-form.ts';

/** A form holds every setting, and the log should hold only those that were changed. */
export function changed<Fields extends object>(after: Fields, before: Fields): Partial<Fields> {
  const names = differingFields(after, before);
  return Object.fromEntries(Object.entries(after).filter(([name]) => names.includes(name))) as Partial<Fields>;
}

/** Goes in an edit form as its `target`. */
export const versionOf: (stored: object) => string = digestOf;

/**
 * The changes to save, or undefined when there are none, as for a form that is sent twice. A form that was opened
 * before someone else's edit is refused once, or it would silently undo a limit that they tightened.
 */
export function freshChanges<Changes extends object>(
  typed: TypedForm,
  stored: object,
  changes: Changes | Refusal,
): Changes | Refusal | undefined {
  if (!(changes instanceof Refusal) && Object.keys(changes).length === 0) return undefined;
  if (typed.target() === versionOf(stored)) return changes;
  return new Refusal(
    'already_decided',
    'Someone changed this while you were editing. Look at it in another tab, then save again if yours should stand.',
  );
}
