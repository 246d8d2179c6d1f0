import { invalidField } from '../kernel/refusal.ts';
import type { JsonObject } from '../schemas/common.ts';
import { orThrow } from './toolbox.ts';

/** The two parameters that a gated tool gains, and the tool that waits, by the names that the model knows them by. */
export interface Confirmation {
  confirm: string;
  approvalId: string;
  waitTool: string;
}

export const usualConfirmation: Confirmation = {
  confirm: 'confirm',
  approvalId: 'approvalId',
  waitTool: 'wait_for_approval',
};

export function confirmationProperties({ confirm, approvalId }: Confirmation): Record<string, Record<string, string>> {
  return {
    [confirm]: {
      type: 'boolean',
      description: `True, with ${approvalId}, to repeat a call that a person has approved.`,
    },
    [approvalId]: {
      type: 'string',
      description: 'From a pending_confirmation result. Leave it out on the first call.',
    },
  };
}

export function howToResume({ confirm, approvalId, waitTool }: Confirmation): string {
  return `Once ${waitTool} says approved, call this tool again with the same arguments, ${confirm}: true and ${approvalId}.`;
}

export function isIdShaped(value: unknown): value is string {
  return typeof value === 'string' && /^\w{1,100}$/.test(value);
}

/** Parts a call's own arguments from ours. `confirm` is only the model's word, so alone it does nothing. */
export function splitConfirmation(input: JsonObject, names: Confirmation): { params: JsonObject; approvalId?: string } {
  const { [names.confirm]: confirm, [names.approvalId]: approvalId, ...params } = input;
  // Some models fill in every optional parameter, with null or an empty string.
  if (!approvalId) return { params };
  if (confirm === true && isIdShaped(approvalId)) return { params, approvalId };
  return orThrow<never>(
    confirm === true
      ? invalidField(names.approvalId, 'Give the approvalId of the pending_confirmation result.')
      : invalidField(names.confirm, `Set this to true when you give ${names.approvalId}.`),
  );
}
