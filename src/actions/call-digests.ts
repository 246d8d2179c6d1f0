import { hash } from 'node:crypto';
import { canonicalJson } from '../kernel/digest.ts';
import type { ActionRequest } from '../schemas/actions.ts';

export interface CallDigests {
  /** Of `{ kind, params, reference, tool }`: the request that an approval is bound to. */
  digest: string;
  /** Of `{ params, tool }`: the call, under any reference. */
  toolKey: string;
}

/** Gives what `digestOf` would, and puts the parameters, which may be large, in canonical form only once. */
export function callDigests(request: Pick<ActionRequest, 'reference' | 'tool' | 'params'>): CallDigests {
  const params = canonicalJson(request.params);
  const reference = JSON.stringify(request.reference);
  const tool = JSON.stringify(request.tool);
  return {
    digest: hash('sha256', `{"kind":"action","params":${params},"reference":${reference},"tool":${tool}}`),
    toolKey: hash('sha256', `{"params":${params},"tool":${tool}}`),
  };
}
