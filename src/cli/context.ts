import { pino } from 'pino';
import { Refusal } from '../kernel/refusal.ts';
import { closeServices, openServices } from '../open-services.ts';
import type { Services } from '../services.ts';
import { readConfig } from './config.ts';

export async function withServices<Result>(work: (services: Services) => Promise<Result>): Promise<Result> {
  const services = await openServices(readConfig(process.env), pino({ level: 'silent' }));
  try {
    return await work(services);
  } finally {
    await closeServices(services);
  }
}

export function accepted<Result>(result: Result | Refusal): Result {
  if (result instanceof Refusal) throw new Error(result.detail);
  return result;
}
