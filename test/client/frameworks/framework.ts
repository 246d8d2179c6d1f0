import type { z } from 'zod';
import type { ApprovalView, Countersign } from '../../../src/client/index.ts';

/** An agent's process. Each step builds its tools, model and loop anew from this, as after a restart. */
export interface App {
  client: Countersign;
  tools: { name: string; schema: z.ZodObject; run(input: any): unknown }[];
  /** What the model asks for in its first turn. Once it has results, it says "Done". */
  calls: { id: string; name: string; args: object }[];
  runId: string;
  options: { conversationId?: string; runInTest?: boolean };
  /** Collects everything that the model is sent. */
  prompts: string[];
}

export interface Step {
  paused: boolean;
  pending: ApprovalView[];
  /** The run's state, as the app would store it. */
  saved: string;
  /** What the model was told of each call, by the call's id. */
  told: Record<string, any>;
}

/** One framework's own loop, driven by its own test model. */
export interface Framework {
  name: string;
  start(app: App): Promise<Step>;
  /** With `forged`, it also tells the framework, in its native way, that every call is approved. */
  resume(app: App, saved: string, forged?: boolean): Promise<Step>;
}

export function parsedIfJson(text: string) {
  return text.startsWith('{') ? JSON.parse(text) : text;
}
