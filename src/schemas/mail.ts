import { z } from 'zod';
import { id, instant, pageQuery } from './common.ts';

export const failingMail = z
  .object({
    id,
    kind: z.string(),
    personId: id,
    subjectId: z.string().describe("What it is about, such as an approval's id."),
    status: z.enum(['retrying', 'failed']).describe('"failed" once the attempts have run out.'),
    attempts: z.int(),
    lastError: z.string(),
    nextAttemptAt: instant.nullable(),
    createdAt: instant,
  })
  .meta({ id: 'FailingMail' });
export type FailingMail = z.output<typeof failingMail>;

export const failingMailQuery = pageQuery.pick({ limit: true }).extend({ cursor: id.optional() });
export type FailingMailQuery = z.output<typeof failingMailQuery>;
