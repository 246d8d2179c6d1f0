import { type CreatedAccount, foundAccount } from '../../accounts/account.ts';
import { createAgent } from '../../accounts/agents.ts';
import { accountById } from '../../accounts/store.ts';
import { putItems } from '../../catalog/put-items.ts';
import { sampleCatalog } from '../../catalog/sample-catalog.ts';
import type { Books } from '../../db/books.ts';
import { idBodyLength } from '../../kernel/ids.ts';
import { Refusal } from '../../kernel/refusal.ts';
import type { AgentWithKey } from '../../schemas/agents.ts';
import type { FirstRun } from '../../schemas/console.ts';
import type { Services } from '../../services.ts';
import { type IssuedCode, issueEnrolment } from '../../signin/codes.ts';
import { startSession } from '../../signin/sessions.ts';
import { creditWallet } from '../../wallet/credit-wallet.ts';
import { hasAccount } from '../setup-link.ts';

export interface FirstAccount extends CreatedAccount {
  agent: AgentWithKey;
  sessionSecret: string;
  enrolment: IssuedCode;
}

/** The input has been checked, so a refusal part-way is a fault. Throwing undoes the steps before it. */
function certain<Result>(result: Result | Refusal): Result {
  if (result instanceof Refusal) throw new Error(`A step of set-up was refused: ${result.detail}`);
  return result;
}

async function furnish(books: Books, services: Services, input: FirstRun): Promise<FirstAccount> {
  const { agentName, openingBalanceMinor, prices, ...settings } = input;
  const account = certain(await foundAccount(books, settings));
  const { ownerId } = account;
  const mandate = { statedPrices: prices === 'stated' };
  const agent = certain(await createAgent(books, { name: agentName, principalIds: [ownerId], mandate }));
  if (prices === 'sample') certain(await putItems(books, sampleCatalog()));
  if (openingBalanceMinor > 0) {
    certain(await creditWallet(books, { amountMinor: openingBalanceMinor, reference: 'opening-balance' }));
  }
  const sessionSecret = await startSession(books, services.keyring, ownerId, 'setup');
  return { ...account, agent, sessionSecret, enrolment: certain(await issueEnrolment(books, services, ownerId)) };
}

/** Everything that the first-run form asks for, in one commit. Gives undefined if another submit got there first. */
export async function setUp(
  services: Services,
  input: FirstRun,
  correlationId: string,
): Promise<FirstAccount | undefined> {
  // Every submit names the same account, so those that race meet at its lock.
  const accountId = `acc_${services.keyring.derive('first account').padStart(idBodyLength, '0')}`;
  try {
    return certain(
      await services.writer.run({ accountId, actor: 'setup', correlationId }, async (books) =>
        (await books.one(accountById.of(accountId))) ? undefined : furnish(books, services, input),
      ),
    );
  } catch (error) {
    // On PostgreSQL a new account has no row to lock yet. There, the later of two nodes fails on the log's primary key.
    if (await hasAccount(services.db)) return undefined;
    throw error;
  }
}
