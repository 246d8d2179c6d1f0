import type { GoAhead } from '../schemas/actions.ts';
import type { Countersign } from './countersign.ts';
import { type Gate, gateOf, type Invocation, notRun, type Verdict } from './gated-tool.ts';
import { runOnGoAhead, shownParams } from './guard.ts';

export interface ActionGate extends Gate {
  pass<Result>(
    call: Invocation,
    run: () => Promise<Result>,
    failed?: (result: Result) => boolean,
  ): Promise<Verdict<Result>>;
}

export interface GuardToolOptions {
  /** The name that the tool is registered under in Countersign, if it is not the tool's own. */
  name?: string;
  /** Run the tool on a test agent's go-ahead too. Set it only where the tool itself is harmless. */
  runInTest?: boolean;
}

// Long enough for the model to finish its turn, which some frameworks wait for before they run a tool.
const heldMs = 600_000;

export function actionGate(client: Countersign, tool: string, { runInTest }: GuardToolOptions): ActionGate {
  function request({ input, reference, conversationId, signal }: Invocation, approvalId?: string): Promise<GoAhead> {
    const isObject = typeof input === 'object' && input !== null && !Array.isArray(input);
    const params = shownParams(isObject ? input : { input });
    return client.actions.request({ reference, tool, params, conversationId, approvalId }, { signal });
  }

  // Asking about a call that needs nobody gets its one go-ahead, which is kept for `pass` to take.
  const held = new Map<string, { goAhead: GoAhead; expiry: NodeJS.Timeout }>();
  const keyOf = ({ reference, input }: Invocation): string => JSON.stringify([reference, input]);
  function take(key: string): GoAhead | undefined {
    const entry = held.get(key);
    held.delete(key);
    clearTimeout(entry?.expiry);
    return entry?.goAhead;
  }

  const gate = gateOf(client, 'action', async (call) => {
    const key = keyOf(call);
    const goAhead = await request(call);
    if (goAhead.proceed) held.set(key, { goAhead, expiry: setTimeout(take, heldMs, key).unref() });
  });
  return {
    ...gate,
    async pass(call, run, failed) {
      let started = false;
      const start = (): ReturnType<typeof run> => {
        started = true;
        return run();
      };
      try {
        // With its id, an expired, withdrawn or edited request is refused. Without, the person would be asked again.
        const goAhead =
          take(keyOf(call)) ?? (await request(call, (await gate.approvalOf(call.reference, call.signal))?.approvalId));
        return { ran: true, result: await runOnGoAhead(client.actions, goAhead, start, { runInTest, failed }) };
      } catch (error) {
        // The tool's own errors are its framework's to handle, even when the tool is a user of this client.
        if (started) throw error;
        return notRun(error);
      }
    },
  };
}
