import { z } from 'zod';
import { route } from '../http/route.ts';
import type { Feature, Services } from '../services.ts';

export function deploymentFeature({ keyring }: Services): Feature {
  return {
    routes: [
      route({
        name: 'getJwks',
        method: 'get',
        path: '/.well-known/jwks.json',
        summary: 'Read the public keys of approvals, receipts and checkpoints',
        roles: 'public',
        response: z.object({ keys: z.array(z.looseObject({})) }),
        handle: () => keyring.jwks(),
      }),
    ],
  };
}
