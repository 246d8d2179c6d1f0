import type { ComponentChildren, VNode } from 'preact';

interface FieldProps {
  name: string;
  label: ComponentChildren;
  /** The name, unless two forms on a page share it. */
  id?: string;
  hint?: ComponentChildren;
  error?: string;
  value?: string;
  /** Makes it a select. */
  options?: [value: string, label: string][];
  /** Makes it a textarea. */
  rows?: number;
  /** Any other attribute of the control, such as `type` or `required`. */
  [attribute: string]: unknown;
}

export function Field({ label, hint, error, value, options, ...attributes }: FieldProps): VNode {
  const id = attributes.id ?? attributes.name;
  const notes = [hint && `${id}-hint`, error && `${id}-error`].filter(Boolean).join(' ');
  const shared = {
    ...attributes,
    id,
    'aria-describedby': notes || undefined,
    'aria-invalid': error ? true : undefined,
  };
  let control = <input {...shared} value={value} />;
  if (attributes.rows) control = <textarea {...shared}>{value}</textarea>;
  if (options) {
    control = (
      <select {...shared}>
        {options.map(([option, text]) => (
          <option value={option} selected={option === value}>
            {text}
          </option>
        ))}
      </select>
    );
  }
  return (
    <div class="field">
      <label for={id}>{label}</label>
      {hint && (
        <p class="muted small" id={`${id}-hint`}>
          {hint}
        </p>
      )}
      {control}
      {error && (
        <p class="error" id={`${id}-error`} role="alert">
          {error}
        </p>
      )}
    </div>
  );
}

interface ChoiceProps {
  name: string;
  label: ComponentChildren;
  hint?: ComponentChildren;
  type?: 'checkbox' | 'radio';
  value?: string;
  checked?: boolean;
}

export function Choice({ label, hint, type = 'checkbox', ...attributes }: ChoiceProps): VNode {
  return (
    <label class="choice">
      <input type={type as 'checkbox'} {...attributes} />
      <span>
        {label}
        {hint && <small>{hint}</small>}
      </span>
    </label>
  );
}

interface ButtonProps {
  children: ComponentChildren;
  kind?: 'primary' | 'plain' | 'danger';
  compact?: boolean;
  /** Makes it a link. Otherwise it submits its form. */
  href?: string;
  [attribute: string]: unknown;
}

export function Button({ kind = 'plain', compact, href, ...attributes }: ButtonProps): VNode {
  const look = `button ${kind}${compact ? ' compact' : ''}`;
  return href ? <a class={look} href={href} {...attributes} /> : <button type="submit" class={look} {...attributes} />;
}
