import type { GoAhead, OutcomeReport } from '../schemas/actions.ts';
import type { JsonObject } from '../schemas/common.ts';
import type { Actions } from './actions.ts';
import type { WaitOptions } from './approvals.ts';
import { NotRunError } from './errors.ts';

export interface GuardOptions {
  /** The host's conversation that the call belongs to. It must come from your code, never from the model. */
  conversationId?: string;
  /** Run the tool on a test agent's go-ahead too. Set it only where the tool itself is harmless. */
  runInTest?: boolean;
}

export interface GuardedCallOptions extends GuardOptions, WaitOptions {
  /** Names this call, so that it runs once even if your process restarts. Random if left out. */
  reference?: string;
}

function isPlain(value: unknown): boolean {
  if (typeof value === 'number') return Number.isFinite(value);
  if (typeof value !== 'object' || value === null) return !['function', 'symbol', 'bigint'].includes(typeof value);
  return Array.isArray(value) || [Object.prototype, null].includes(Object.getPrototypeOf(value));
}

/** The parameters as a person will see them. JSON would show a Set as `{}`, so such a value is refused. */
export function shownParams(params: unknown): JsonObject {
  const json = JSON.stringify(params, function (this: JsonObject, name, value) {
    const original = this[name];
    // They differ where a `toJSON` method has put something else in the value's place.
    if (original instanceof Date || (original === value && isPlain(value))) return value;
    throw new TypeError(
      `${name ? `The parameter "${name}"` : 'The input'} is not plain JSON, so it cannot be approved.`,
    );
  });
  return JSON.parse(json);
}

/** Runs the tool if this go-ahead allows it, and closes the audit trail with how it ended. */
export async function runOnGoAhead<Result>(
  actions: Pick<Actions, 'reportOutcome'>,
  goAhead: GoAhead,
  run: () => Result | PromiseLike<Result>,
  { runInTest = false, failed }: Pick<GuardOptions, 'runInTest'> & { failed?(result: Result): boolean } = {},
): Promise<Result> {
  if (goAhead.proceed !== true) throw new NotRunError('already_ran', goAhead);
  if (goAhead.test && !runInTest) throw new NotRunError('test_mode', goAhead);
  // A tool's error may quote a secret, so the report holds the status alone.
  let status: OutcomeReport['status'] = 'failed';
  try {
    const result = await run();
    if (!failed?.(result)) status = 'succeeded';
    return result;
  } finally {
    // The tool has run. Throwing here would lose its result, and invite a second run under a new reference.
    await actions.reportOutcome(goAhead.id, { status }).catch((error) => {
      process.emitWarning(`The outcome of ${goAhead.id} (${status}) was not recorded. ${error}`, 'CountersignWarning');
    });
  }
}
