import { z } from 'zod';
import { id, instant, jsonObject, pageQuery } from './common.ts';

export const auditEvent = z
  .object({
    seq: z.int().describe("The event's place in its account's log, from 0 with no gaps."),
    type: z.string(),
    at: instant,
    actor: z.string().describe('An agent, key or person id, `cli` or `system`.'),
    correlationId: id,
    data: jsonObject,
  })
  .meta({ id: 'AuditEvent' });
export type AuditEventView = z.output<typeof auditEvent>;

export const eventsQuery = pageQuery.extend({ correlationId: id.optional() });
export type EventsQuery = z.output<typeof eventsQuery>;

export const checkpoint = z
  .object({ checkpoint: z.string().describe('An ES256 JWT with `accountId`, `size` and `rootHash`.') })
  .meta({ id: 'Checkpoint' });
export type CheckpointView = z.output<typeof checkpoint>;

const inclusionProof = z
  .object({
    seq: z.int().describe('The index of the leaf.'),
    leaf: z.string().describe('The event in RFC 8785 form. Its UTF-8 bytes are what is hashed.'),
    path: z.array(z.string()).describe('The RFC 6962 audit path in hex, from the leaf upward.'),
  })
  .meta({ id: 'InclusionProof' });
export type InclusionProof = z.output<typeof inclusionProof>;

export const provenEvents = checkpoint
  .extend({ size: z.int(), rootHash: z.string(), proofs: z.array(inclusionProof) })
  .meta({ id: 'ProvenEvents' });
export type ProvenEvents = z.output<typeof provenEvents>;
