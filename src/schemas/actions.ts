import { z } from 'zod';
import { ttlSeconds } from './accounts.ts';
import { amountMinor, id, instant, jsonObject, name, note, reference } from './common.ts';

export const toolName = z.string().regex(/^[\w.:/-]{1,128}$/, 'A tool name is 1 to 128 letters, digits and _ . : / -');
export const effect = z.enum(['read', 'write', 'delete']);
export const risk = z.enum(['none', 'durable', 'spend', 'external']);

const jsonPointer = z
  .string()
  .max(200)
  .regex(/^(?:\/(?:[^~/]|~[01])*)+$/, 'Give a JSON Pointer, such as /budget/amountMinor.');

const toolFields = z.strictObject({
  title: name,
  effect,
  risk,
  reversible: z.boolean().default(false),
  alwaysAsk: z.boolean().default(true),
  plainYes: z.boolean().default(false),
  amountPath: jsonPointer.nullable().default(null),
  countPath: jsonPointer.nullable().default(null),
  bulkFrom: z.int().min(1).default(2),
  ttlSeconds: ttlSeconds.nullable().default(null),
});

export const toolSettings = toolFields
  .refine((tool) => tool.risk !== 'spend' || tool.amountPath !== null, {
    path: ['amountPath'],
    message: 'A tool that spends must say where its amount is.',
  })
  .refine((tool) => tool.effect !== 'read' || tool.amountPath === null, {
    path: ['effect'],
    message: 'A read tool never asks, so it cannot have an amount. Use "write".',
  });
export type ToolSettings = z.output<typeof toolSettings>;

export const tool = z.object({ name: toolName, ...toolFields.shape, updatedAt: instant }).meta({ id: 'Tool' });
export type ToolView = z.output<typeof tool>;

export const actionRequest = z
  .strictObject({
    reference,
    tool: toolName,
    params: jsonObject,
    attemptId: id.optional().describe('Random for each execution, so that a lost reply can be asked for again.'),
    conversationId: id.optional(),
    approvalId: id.optional(),
  })
  .meta({ id: 'ActionRequest' });
export type ActionRequest = z.output<typeof actionRequest>;

export const outcomeReport = z.strictObject({ status: z.enum(['succeeded', 'failed']), detail: note.optional() });
export type OutcomeReport = z.output<typeof outcomeReport>;

const outcome = z.object({ status: outcomeReport.shape.status, detail: z.string().nullable(), at: instant });
export type Outcome = z.output<typeof outcome>;

export const action = z
  .object({
    id,
    agentId: id,
    reference,
    tool: toolName,
    amountMinor: amountMinor.nullable(),
    digest: z.string(),
    approvalId: id.nullable(),
    test: z.boolean(),
    outcome: outcome.nullable(),
    createdAt: instant,
  })
  .meta({ id: 'Action' });
export type ActionView = z.output<typeof action>;

export const goAhead = action.extend({ proceed: z.boolean().describe('Run the tool only when this is true.') });
export type GoAhead = z.output<typeof goAhead>;

/** A tool call, as a principal is shown it. */
export const toolCall = z.object({
  tool: toolName,
  title: z.string(),
  toolKey: z.string(),
  params: jsonObject,
  effect: effect.nullable().describe('Null for an unregistered tool.'),
  risk: risk.nullable().describe('Null for an unregistered tool.'),
  reversible: z.boolean(),
  affectedCount: z.int().nullable(),
  plainYesAccepted: z.boolean(),
  riskLevel: z.enum(['low', 'medium', 'high']),
});
export type ToolCall = z.output<typeof toolCall>;
