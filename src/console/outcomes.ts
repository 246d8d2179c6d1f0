import { Refusal } from '../kernel/refusal.ts';

/** What the page after a form says. Its URL names an entry here, so a link cannot put words on a page. */
const outcomes = {
  saved: 'Your changes are saved.',
  paused: 'The agent is paused. Everything that it sends is refused until you resume it.',
  resumed: 'The agent may order and act again.',
  credited: 'The funds are in the wallet.',
  refunded: 'The refund is recorded.',
  repeated: 'That reference was already recorded, so nothing was added a second time.',
  withdrawn: 'The item is withdrawn. Agents can no longer order it.',
  unregistered: 'The tool is no longer registered, so every call to it asks.',
  added: 'The person is added, and can sign in with their email address.',
  removed: 'The person is removed, and can no longer sign in or decide.',
  revoked: 'The key is revoked.',
  unhooked: 'The webhook is removed.',
  retrying: 'It is being sent again.',
};

export type Outcome = keyof typeof outcomes;

export class Done {
  readonly location: string;

  constructor(path: string, outcome: Outcome) {
    this.location = `${path}?done=${outcome}`;
  }
}

/** Leads on to a page, unless the use case refused. */
export function doneUnless(result: unknown, path: string, outcome: Outcome): Done | Refusal {
  return result instanceof Refusal ? result : new Done(path, outcome);
}

export function outcomeWords(name: string): string | undefined {
  return Object.hasOwn(outcomes, name) ? outcomes[name as Outcome] : undefined;
}
