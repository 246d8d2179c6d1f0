import { z } from 'zod';
import { route } from '../http/route.ts';
import type { Feature, Services } from '../services.ts';
import { heartbeat } from './heartbeat.ts';

export function deploymentFeature(services: Services): Feature {
  return {
    workers: [heartbeat(services)],
    routes: [
      route({
        name: 'getJwks',
        method: 'get',
        path: '/.well-known/jwks.json',
        summary: 'Read the public keys of approvals, receipts and checkpoints',
        roles: 'public',
        response: z.object({ keys: z.array(z.looseObject({})) }),
        handle: () => services.keyring.jwks(),
      }),
    ],
  };
}
