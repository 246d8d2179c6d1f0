import { agents, type Person, people } from '../accounts/store.ts';
import type { Reader } from '../db/session.ts';
import { Table } from '../db/table.ts';
import type { Instant } from '../kernel/time.ts';

interface Personal {
  id: string;
  accountId: string;
  personId: string;
}

export type SignInMethod = 'mail' | 'cli' | 'setup' | 'passkey';

export interface Session extends Personal {
  /** Keyed by the keys file, so that writing a row into the database makes no session. */
  hash: string;
  method: SignInMethod;
  createdAt: Instant;
  expiresAt: Instant;
}

const personal = { id: 'text', accountId: 'text', personId: 'text' } as const;

export const sessions = new Table<Session>({
  name: 'sessions',
  primaryKey: ['id'],
  columns: { ...personal, hash: 'text', method: 'text', createdAt: 'text', expiresAt: 'text' },
});

export const sessionByHash = sessions.lookup({ by: ['hash'] });
export const sessionsOfPerson = sessions.lookup({ by: ['personId'] });

/** `mail` and `cli` sign in. `enrol` adds a passkey, and `recover` replaces all of a person's passkeys with one. */
export type CodePurpose = 'mail' | 'cli' | 'enrol' | 'recover';

export interface OneTimeCode extends Personal {
  hash: string;
  purpose: CodePurpose;
  /** The page that the person was on their way to. */
  returnTo: string | null;
  expiresAt: Instant;
}

export const oneTimeCodes = new Table<OneTimeCode>({
  name: 'one_time_codes',
  primaryKey: ['id'],
  columns: { ...personal, hash: 'text', purpose: 'text', returnTo: 'text', expiresAt: 'text' },
  // Anyone can ask for a sign-in link, and must not be able to fill the log by asking.
  housekeeping: true,
});

export const codeById = oneTimeCodes.lookup({ by: ['id'] });
export const codeByHash = oneTimeCodes.lookup({ by: ['hash'] });
export const codesOfPerson = oneTimeCodes.lookup({ by: ['personId'] });

export interface Challenge {
  /** In base64url. */
  value: string;
  expiresAt: Instant;
}

export interface Passkey extends Personal {
  credentialId: string;
  /** A COSE key, in base64url. */
  publicKey: string;
  name: string;
  transports: string[];
  counter: number;
  /** Those that have not expired yet. Synced passkeys keep no counter, so this is what stops a replay. */
  spentChallenges: Challenge[];
  createdAt: Instant;
  usedAt: Instant | null;
}

export const passkeys = new Table<Passkey>({
  name: 'passkeys',
  primaryKey: ['id'],
  columns: {
    ...personal,
    credentialId: 'text',
    publicKey: 'text',
    name: 'text',
    transports: 'json',
    counter: 'integer',
    spentChallenges: 'json',
    createdAt: 'text',
    usedAt: 'text',
  },
  mutable: ['counter', 'spentChallenges', 'usedAt'],
  // Using one needs no event of its own. Adding and removing one record theirs.
  housekeeping: true,
});

export const passkeyByCredential = passkeys.lookup({ by: ['credentialId'] });
export const passkeysOfPerson = passkeys.lookup({ by: ['personId'] });

/** In the order that they were made. */
export function allOf<Row extends Personal>(reader: Reader, table: Table<Row>, personId: string): Promise<Row[]> {
  return reader.rows(table, (query) => query.where({ personId }).orderBy('id'));
}

/** One address may belong to a person in each of several accounts. */
export function peopleWithAddress(reader: Reader, email: string): Promise<Person[]> {
  return reader.rows(people, (query) => query.whereRaw('lower(email) = lower(?)', [email]).whereNull('removedAt'));
}

export async function anyoneHasPasskey(reader: Reader, accountId: string): Promise<boolean> {
  const where = { accountId, hasPasskey: true, removedAt: null };
  return (await reader.rows(people, (query) => query.where(where).limit(1))).length > 0;
}

/** The other principals of this person's agents whose mail alone can approve. */
export async function fellowsWithoutPasskey(reader: Reader, { id, accountId }: Person): Promise<Person[]> {
  const all = await reader.rows(agents, (query) => query.where({ accountId }));
  const fellows = new Set(all.flatMap(({ principalIds }) => (principalIds.includes(id) ? principalIds : [])));
  const bare = await reader.rows(people, (query) => query.where({ accountId, hasPasskey: false }).orderBy('seq'));
  return bare.filter((other) => other.id !== id && fellows.has(other.id));
}
