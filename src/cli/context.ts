import { pino } from 'pino';
import type { Config } from '../kernel/config.ts';
import { type FieldError, Refusal } from '../kernel/refusal.ts';
import { visibleText } from '../kernel/visible-text.ts';
import { closeServices, openServices } from '../open-services.ts';
import type { Services } from '../services.ts';
import { readConfig } from './config.ts';

export async function withServices<Result>(
  work: (services: Services) => Promise<Result>,
  config: Config = readConfig(process.env),
): Promise<Result> {
  const services = await openServices(config, pino({ level: 'silent' }));
  try {
    return await work(services);
  } finally {
    await closeServices(services);
  }
}

/** For each field of a schema, what the person typed it as: `{ timeZone: '--time-zone' }`. */
export type OptionNames = Record<string, string>;

const errorsShown = 20;

function describeError({ path, message }: FieldError, names: OptionNames): string {
  const name = names[path.replace(/\[\d+\]/g, '')] ?? path;
  return visibleText(name ? `${name}: ${message}` : message);
}

/** Ends the command on a refusal, with an error that names the option at fault. */
export function accepted<Result>(result: Result | Refusal, names: OptionNames = {}, outcome?: string): Result {
  if (!(result instanceof Refusal)) return result;
  const errors = (result.evidence.errors ?? []) as FieldError[];
  if (errors.length === 0) throw new Error(visibleText(result.detail));
  const lines = errors.slice(0, errorsShown).map((error) => describeError(error, names));
  if (errors.length > errorsShown) lines.push('There are more errors after these.');
  throw new Error([...(outcome ? [outcome] : []), ...lines].join('\n  '));
}
