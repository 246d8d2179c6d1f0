import { z } from 'zod';
import { type Route, route } from './route.ts';

const healthy = z.object({ status: z.literal('ok') });

export function serviceRoutes(others: Route[], publicUrl: string, checkDatabase: () => Promise<unknown>): Route[] {
  let document: object | undefined;
  const routes: Route[] = [
    route({
      name: 'checkHealth',
      method: 'get',
      path: '/healthz',
      summary: 'Say that the process is alive',
      roles: 'public',
      response: healthy,
      handle: () => ({ status: 'ok' as const }),
    }),
    route({
      name: 'checkReadiness',
      method: 'get',
      path: '/readyz',
      summary: 'Say that the database answers',
      roles: 'public',
      response: healthy,
      async handle() {
        await checkDatabase();
        return { status: 'ok' as const };
      },
    }),
    route({
      name: 'getOpenApi',
      method: 'get',
      path: '/openapi.json',
      summary: 'Read this document',
      roles: 'public',
      response: z.looseObject({}),
      async handle() {
        document ??= (await import('./openapi.ts')).openApiDocument([...others, ...routes], publicUrl);
        return { ...document };
      },
    }),
  ];
  return routes;
}
