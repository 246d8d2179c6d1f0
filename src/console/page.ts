import type { ComponentChildren } from 'preact';
import type { Refusal } from '../kernel/refusal.ts';
import type { Instant } from '../kernel/time.ts';
import type { PersonRole } from '../schemas/accounts.ts';
import type { Services } from '../services.ts';
import type { SignedIn } from '../signin/signed-in.tsx';
import type { Done } from './outcomes.ts';
import type { TypedForm } from './typed-form.ts';

export const owners: PersonRole[] = ['owner'];
/** Those who may read the whole account. */
export const readers: PersonRole[] = ['owner', 'auditor'];
export const everyone: PersonRole[] = ['owner', 'auditor', 'approver'];

/** One request by a signed-in person. */
export interface Visit extends SignedIn {
  services: Services;
  now: Instant;
  /** The page's own path, also while one of its forms is being answered. */
  path: string;
  /** The `:id` in that path, if it has one. */
  id: string;
  /** Without the fields that were left blank. */
  query: Record<string, string>;
}

export function may({ person }: SignedIn, roles: PersonRole[]): boolean {
  return roles.some((role) => person.roles.includes(role));
}

export interface Screen {
  title: string;
  /** A line under the title. */
  lead?: ComponentChildren;
  /** Buttons across from the title. */
  buttons?: ComponentChildren;
  back?: [path: string, label: string];
  body: ComponentChildren;
  /** 200 if left out. */
  status?: number;
}

/** Only an owner may send one. After a refusal, its page is shown again with what was typed. */
export interface ConsoleForm {
  /** For a form that can do no harm, which a session that began with a mailed link may send too. */
  mailIsEnough?: boolean;
  formBytes?: number;
  /** A screen is for what can be shown only once, such as a secret. */
  submit(visit: Visit, typed: TypedForm): Promise<Done | Screen | Refusal>;
}

/** Declares a page once. Its route, its role check and those of its forms all come from this. */
export interface ConsolePage {
  path: string;
  roles: PersonRole[];
  show(visit: Visit): Promise<Screen | Refusal>;
  /** Each is posted to the page's path followed by its name. */
  forms?: Record<string, ConsoleForm>;
}
