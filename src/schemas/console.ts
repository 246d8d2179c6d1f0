import { z } from 'zod';
import { email } from './accounts.ts';
import { toolName, toolSettings } from './actions.ts';
import { amountMinor, currency, name, timeZone } from './common.ts';

/** What a page of the console reads from its URL. */
export const consoleAddress = z.object({ id: z.string(), query: z.record(z.string(), z.string()) });

export const namedTool = toolSettings.safeExtend({ name: toolName });

export const firstRun = z.strictObject({
  name,
  ownerName: name,
  email,
  currency,
  timeZone,
  agentName: name,
  approvalThresholdMinor: amountMinor,
  openingBalanceMinor: amountMinor,
  prices: z.enum(['sample', 'stated'], 'Choose where prices come from.'),
});
export type FirstRun = z.output<typeof firstRun>;
