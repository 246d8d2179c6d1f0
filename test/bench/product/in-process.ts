import { pino } from 'pino';
import { createAccount } from '../../../src/accounts/account.ts';
import { readConfig } from '../../../src/cli/config.ts';
import { Refusal } from '../../../src/kernel/refusal.ts';
import type { Clock } from '../../../src/kernel/time.ts';
import { closeServices, openServices } from '../../../src/open-services.ts';
import type { Services } from '../../../src/services.ts';
import { accountSettings, type Owner } from './account.ts';
import type { Deployment } from './deployment.ts';

/** The product's own writer on a deployment's database, for set-up that would be too slow from outside. */
export async function openInProcess(deployment: Deployment, clock?: Clock): Promise<Services & AsyncDisposable> {
  const services = await openServices(readConfig(deployment.env), pino({ level: 'error' }), clock);
  return { ...services, [Symbol.asyncDispose]: () => closeServices(services) };
}

export async function createOwner({ writer }: Services): Promise<Owner> {
  return accepted(await createAccount(writer, accountSettings));
}

export function accepted<Result>(result: Result | Refusal): Result {
  if (result instanceof Refusal) throw new Error(`${result.code}: ${result.detail}`);
  return result;
}
