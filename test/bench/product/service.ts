import type { Server } from '../system/server.ts';
import { type Account, createAccount } from './account.ts';
import { Deployment } from './deployment.ts';

export interface Service extends Server {
  deployment: Deployment;
  account: Account;
}

/** A served deployment with one furnished account and no history. */
export async function startService(settings: NodeJS.ProcessEnv = {}): Promise<Service> {
  const deployment = new Deployment(settings);
  const server = await deployment.serve();
  try {
    return { ...server, deployment, account: await createAccount(deployment, server.url) };
  } catch (error) {
    await server[Symbol.asyncDispose]();
    throw error;
  }
}
