import { accounts } from '../accounts/store.ts';
import type { Database } from '../db/database.ts';
import type { Services } from '../services.ts';
import { type Keyring, toEpochSeconds } from '../signing/keyring.ts';
import { sameSecret } from '../signing/same-secret.ts';

export const setupLinkMinutes = 30;

export async function hasAccount(db: Database): Promise<boolean> {
  return (await db.rows(accounts, (query) => query.limit(1))).length > 0;
}

/** Nothing is stored: the token carries its deadline, and the first account uses up every link. */
function tokenUntil(keyring: Keyring, deadline: number): string {
  return `${deadline.toString(36)}-${keyring.derive('setup', String(deadline))}`;
}

export function isLiveSetupToken({ keyring, clock }: Services, token: string): boolean {
  const deadline = Number.parseInt(token, 36);
  return sameSecret(token, tokenUntil(keyring, deadline)) && toEpochSeconds(clock.now()) < deadline;
}

/** The link to the first-run form, for as long as the database has no account. */
export async function setupLink({ db, keyring, clock, config }: Services): Promise<string | undefined> {
  if (await hasAccount(db)) return undefined;
  return `${config.publicUrl}/setup/${tokenUntil(keyring, toEpochSeconds(clock.now()) + setupLinkMinutes * 60)}`;
}
