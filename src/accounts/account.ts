import type { Books } from '../db/books.ts';
import type { Writer } from '../db/writer.ts';
import { newId } from '../kernel/ids.ts';
import { localDay, type Span } from '../kernel/local-day.ts';
import { newOrigin } from '../kernel/origin.ts';
import { Refusal } from '../kernel/refusal.ts';
import { daySeconds, earlier, type Instant, later } from '../kernel/time.ts';
import type { AccountChanges, AccountView, NewAccount } from '../schemas/accounts.ts';
import { issueKey } from './keys.ts';
import { addPerson } from './people.ts';
import { type Account, accountOf, accounts } from './store.ts';

export interface CreatedAccount {
  accountId: string;
  ownerId: string;
  adminKey: string;
}

/** Makes the account that `books` is open on, with its owner and an admin key. */
export async function foundAccount(
  books: Books,
  { email, ownerName, ...settings }: NewAccount,
): Promise<CreatedAccount | Refusal> {
  const account = books.put(accounts, {
    id: books.accountId,
    ...settings,
    carriedDay: null,
    orderApprovalTtlSeconds: daySeconds,
    actionApprovalTtlSeconds: 900,
    funding: 'wallet',
    createdAt: books.now,
  });
  const { id, createdAt: _, ...facts } = accountView(account);
  books.record('account.created', { accountId: id, ...facts });
  const name = ownerName ?? email.slice(0, email.indexOf('@'));
  const owner = await addPerson(books, { email, name, roles: ['owner', 'approver'] });
  if (owner instanceof Refusal) return owner;
  return {
    accountId: id,
    ownerId: owner.id,
    adminKey: issueKey(books, { role: 'admin', name: 'First admin key' }).key,
  };
}

export function createAccount(writer: Writer, input: NewAccount, actor = 'cli'): Promise<CreatedAccount | Refusal> {
  return writer.run(newOrigin(newId('acc'), actor), (books) => foundAccount(books, input));
}

/** The span that a daily limit covers now. A change of time zone stretches it, and so grants no second allowance. */
export function currentDay({ timeZone, carriedDay }: Account, now: Instant): Span {
  const day = localDay(now, timeZone);
  if (!carriedDay || carriedDay.end <= now) return day;
  return { start: earlier(day.start, carriedDay.start), end: later(day.end, carriedDay.end) };
}

export async function updateAccount(books: Books, changes: AccountChanges): Promise<AccountView> {
  const account = await accountOf(books, books.accountId);
  const movesZone = changes.timeZone !== undefined && changes.timeZone !== account.timeZone;
  const carriedDay = movesZone ? currentDay(account, books.now) : account.carriedDay;
  books.record('account.updated', { changes });
  return accountView(books.put(accounts, { ...account, ...changes, carriedDay }));
}

export function accountView({ carriedDay: _, ...view }: Account): AccountView {
  return view;
}
