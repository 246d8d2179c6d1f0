import { existsSync } from 'node:fs';
import { pino } from 'pino';
import { sqliteFile } from '../db/open.ts';
import type { Config } from '../kernel/config.ts';
import { type FieldError, Refusal } from '../kernel/refusal.ts';
import { visibleText } from '../kernel/visible-text.ts';
import { closeServices, openServices } from '../open-services.ts';
import type { Services } from '../services.ts';
import { readConfig } from './config.ts';

type Work<Result> = (services: Services) => Promise<Result>;

/** As `withServices`, but it starts a deployment where there is none. */
export async function withFoundedServices<Result>(
  work: Work<Result>,
  config: Config = readConfig(process.env),
): Promise<Result> {
  const services = await openServices(config, pino({ level: 'silent' }));
  try {
    return await work(services);
  } finally {
    await closeServices(services);
  }
}

/** A command that is run in the wrong folder must not make an empty database there, and then report on that. */
export async function withServices<Result>(
  work: Work<Result>,
  config: Config = readConfig(process.env),
): Promise<Result> {
  if (!config.databaseUrl && !existsSync(sqliteFile(config.dataDir))) {
    throw new Error(
      `There is no account yet, and no database in ${config.dataDir}. Run "countersign init", or check COUNTERSIGN_DATA_DIR.`,
    );
  }
  return withFoundedServices(work, config);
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
  const { errors } = result;
  if (errors.length === 0) throw new Error(visibleText(result.detail));
  const lines = errors.slice(0, errorsShown).map((error) => describeError(error, names));
  if (errors.length > errorsShown) lines.push('There are more errors after these.');
  throw new Error([...(outcome ? [outcome] : []), ...lines].join('\n  '));
}
