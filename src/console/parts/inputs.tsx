import { type ComponentChildren, createContext, type VNode } from 'preact';
import { useContext } from 'preact/hooks';
import { toDecimal } from '../../kernel/money.ts';
import type { FieldError, Refusal } from '../../kernel/refusal.ts';
import { Notice } from '../../ui/components.tsx';
import { Choice, Field } from '../../ui/controls.tsx';
import { unitSeconds } from '../typed-form.ts';
import { useVisit } from './visit-context.ts';

/** A form that was sent and refused. Its fields show what was typed in place of their first values. */
export interface Attempt {
  form: string;
  data: FormData;
  refusal: Refusal;
}

export const AttemptContext = createContext<Attempt | undefined>(undefined);

/** An error in one entry of a list, such as `merchants[2]`, belongs to the list's field. */
const fieldOf = ({ path }: FieldError): string => path.replace(/\[\d+\]$/, '');

function useError(name: string, entry?: string): string | undefined {
  const attempt = useContext(AttemptContext);
  const error = attempt?.refusal.errors.find((candidate) => fieldOf(candidate) === name);
  const position = entry && error?.path.match(/\[(\d+)\]$/)?.[1];
  return position ? `${entry} ${Number(position) + 1}: ${error?.message}` : error?.message;
}

const faultsListed = 20;

/** Says whatever cannot be said beside a field. */
export function RefusalNotice({ attempt }: { attempt: Attempt }): VNode {
  const errors = attempt.refusal.errors;
  const unplaced = errors.filter((error) => !attempt.data.has(fieldOf(error)));
  return (
    <Notice tone="bad" title="Nothing was changed">
      {errors.length === 0 && <p>{attempt.refusal.detail}</p>}
      {unplaced.slice(0, faultsListed).map(({ message }) => (
        <p>{message}</p>
      ))}
      {unplaced.length > faultsListed && <p>There are more faults after these.</p>}
      {unplaced.length < errors.length && <p>Check the marked fields, then send the form again.</p>}
    </Notice>
  );
}

interface InputProps {
  name: string;
  label: string;
  hint?: ComponentChildren;
  options?: [value: string, label: string][];
  rows?: number;
  [attribute: string]: unknown;
}

export function Input({ value, ...props }: InputProps & { value?: string | number | null }): VNode {
  const typed = useContext(AttemptContext)?.data.get(props.name);
  const shown = typeof typed === 'string' ? typed : String(value ?? '');
  const error = useError(props.name, 'Entry');
  return <Field autocomplete="off" {...props} value={shown} error={error} autofocus={error !== undefined} />;
}

export function AmountInput({ minor, label, ...props }: InputProps & { minor?: number | null }): VNode {
  const { currency } = useVisit().account;
  const value = typeof minor === 'number' ? toDecimal(minor, currency) : '';
  return <Input inputmode="decimal" {...props} label={`${label} (${currency})`} value={value} />;
}

export function DurationInput({ seconds, ...props }: InputProps & { seconds: number | null }): VNode {
  const units = Object.entries(unitSeconds);
  const [unit, size] = units.find(([, length]) => seconds !== null && seconds % length === 0) ?? ['minutes', 60];
  return (
    <div class="duration">
      <Input inputmode="numeric" {...props} value={seconds === null ? '' : seconds / size} />
      <Input name={`${props.name}Unit`} label="Unit" value={unit} options={units.map(([name]) => [name, name])} />
    </div>
  );
}

interface TickProps {
  name: string;
  label: ComponentChildren;
  hint?: string;
  type?: 'checkbox' | 'radio';
  value?: string;
  checked?: boolean;
}

export function Tick({ value = 'on', checked, ...props }: TickProps): VNode {
  const typed = useContext(AttemptContext)?.data.getAll(props.name);
  return <Choice {...props} value={value} checked={typed ? typed.includes(value) : checked} />;
}

export function Ticks(props: { name: string; legend: string; children: ComponentChildren }): VNode {
  const error = useError(props.name);
  return (
    <fieldset class="field">
      <legend>{props.legend}</legend>
      <div>{props.children}</div>
      {error && <p class="error">{error}</p>}
    </fieldset>
  );
}

export function TimeZoneInput({ value, hint }: { value: string; hint: string }): VNode {
  const zones = [...new Set(['UTC', value, ...Intl.supportedValuesOf('timeZone')])];
  const options = zones.map((zone): [string, string] => [zone, zone.replaceAll('_', ' ')]);
  return <Input name="timeZone" label="Time zone" hint={hint} value={value} options={options} />;
}
