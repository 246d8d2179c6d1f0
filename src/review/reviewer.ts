import { everyPerson, type Person } from '../accounts/store.ts';
import { reviewToken } from '../approvals/review-link.ts';
import type { Approval } from '../approvals/store.ts';
import type { Origin } from '../kernel/origin.ts';
import type { Method } from '../schemas/approvals.ts';
import type { Services } from '../services.ts';
import type { SignedIn } from '../signin/signed-in.tsx';
import { sameSecret } from '../signing/same-secret.ts';

/** A principal in front of an approval, whether they came by their link or signed in. */
export interface Reviewer {
  approval: Approval;
  person: Person;
  origin: Origin;
  /** What the record says, unless a passkey is used. */
  method: Method;
  signedIn?: SignedIn;
}

/** Removed people are tried too, so that their old link can tell them why it no longer works. */
export async function holderOf(
  { db, keyring }: Services,
  approval: Approval,
  token: string,
): Promise<Person | undefined> {
  const everyone = await everyPerson(db, approval.accountId);
  return everyone.find((person) => sameSecret(token, reviewToken(keyring, approval.id, person.id)));
}
